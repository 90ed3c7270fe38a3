// Playback, and what the buttons, keys and clicks do.
const HOP_SECONDS = 0.9; // how long a typical hop takes on screen in slow motion
const jumps = [
  { type: "flood", key: "f", text: "Next flood" }, { type: "prune", key: "p", text: "Next prune" },
  { type: "graft", key: "g", text: "Next graft" }, { type: "pimJoin", key: "g", text: "Next join" },
  { type: "pimPrune", key: "p", text: "Next prune" },
].filter(jump => marks.some(m => m.type === jump.type));
let view, story, time = run.start, playing = false, lastFrame, frameRequest;

const clock = at => `${(at / SECOND).toFixed(4)} s`;
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// setText leaves unchanged text alone, so that screen readers do not repeat it.
function setText(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

function show(at) {
  time = Math.max(run.start, Math.min(endOfRun, at));
  view.seek(time);
  if (!$("area-panel").hidden) drawArea(view);
  const { forwarding, pruned } = drawNetwork(view);
  setText("tree", `${plural(forwarding, "link")} forwarding, ${pruned} pruned`);
  setText("members", `${groupName(view.group)} has ${plural(view.members.size, "member")}`);
  setText("clock", (playing && isSlow() ? "slow motion · " : "") + clock(time));
  $("scrub").value = time / SECOND;
  $("scrub").ariaValueText = clock(time);
  narrate();
}

function narrate() {
  const latest = story.latest(time, 5), last = latest.at(-1);
  const moving = view.moving.findLast(m => kinds[m.type].slow);
  const m = moving ?? (last && time - last.at < SECOND ? last : null);
  const [headline, lesson] = m ? [kinds[m.type].tell(m), kinds[m.type].lesson ?? ""] : quietCaption();
  setText("headline", headline);
  setText("lesson", lesson);
  $("caption").style.setProperty("--colour", m ? kinds[m.type].colour : colours.grey);
  $("log").replaceChildren(...latest.map(told => {
    const item = document.createElement("li");
    item.textContent = `${clock(told.at)}\u2003${kinds[told.type].tell(told)}`;
    item.style.setProperty("--colour", kinds[told.type].colour);
    return item;
  }));
}

function quietCaption() {
  const who = view.sender === NONE ? "any sender" : nameOf(view.sender), group = groupName(view.group);
  if (!story.hasData) return [`This page has no packet from ${who} to ${group}.`, "Pick another sender or group."];
  if (!hosts.some(host => view.isSending(host))) {
    return [`No packets are flowing from ${who} to ${group} just now.`, "Press Play, or step from one event to the next."];
  }
  return [`Following packets from ${who} to ${group}.`, "They travel along the forwarding links, to every member."];
}

const isSlow = () => $("slow").checked && view.moving.some(m => kinds[m.type].slow);

function frame(now) {
  const seconds = Math.min(0.1, (now - (lastFrame ?? now)) / 1000), rate = $("speed").value * SECOND;
  lastFrame = now;
  let next = time + seconds * (isSlow() ? Math.min(rate, story.typicalHop / HOP_SECONDS * Math.max(1, $("speed").value)) : rate);
  if ($("slow").checked && !isSlow()) next = Math.min(next, story.slow.find(m => m.at > time)?.at ?? next);
  show(next);
  if (time >= endOfRun) setPlaying(false); else frameRequest = requestAnimationFrame(frame);
}

function setPlaying(on) {
  cancelAnimationFrame(frameRequest);
  playing = on;
  lastFrame = undefined;
  $("play").textContent = on ? "Pause" : "Play";
  if (on) frameRequest = requestAnimationFrame(frame);
  show(on && time >= endOfRun ? run.start : time);
}

function stopAt(at) {
  setPlaying(false);
  show(at);
}

const stepForward = () => stopAt(story.stops.find(at => at > time) ?? endOfRun);
const stepBack = () => stopAt(story.stops.findLast(at => at < time) ?? run.start);

// jumpTo goes to the next burst of one type, or round to the first.
function jumpTo(type) {
  const stops = story.episodes(type).map(m => m.at + m.took / 2);
  if (stops.length) stopAt(stops.find(at => at > time) ?? stops[0]);
}

function select(group, sender) {
  view = new View(group, sender);
  story = new Story(view);
  $("group").value = group;
  $("player").value = sender;
  for (const jump of jumps) jump.button.disabled = !story.told.some(m => m.type === jump.type);
  drawTimeline(story);
  show(time);
}

// selectSender moves to the group that the player sends to at about this time.
function selectSender(sender) {
  const sent = marks.filter(m => isData(m) && m.source === sender);
  const near = sent.findLast(m => m.at <= time) ?? sent[0];
  select(near && !sent.some(m => m.group === view.group) ? near.group : view.group, sender);
}

// selectGroup keeps the sender only if it sends to that group.
function selectGroup(group) {
  select(group, marks.some(m => isData(m) && m.group === group && m.source === view.sender) ? view.sender : NONE);
}

// clicked is the node whose spot is under the pointer, if any is.
function clicked(event, spots) {
  const distance = ([, p]) => Math.hypot(p.x - event.offsetX, p.y - event.offsetY);
  return spots.filter(spot => distance(spot) < 12).sort((a, b) => distance(a) - distance(b))[0]?.[0];
}

function clickArea(event) {
  const frame = areaFrame($("area")), g = $("area").getContext("2d");
  const player = clicked(event, [...view.places].map(([node, at]) => [node, frame.place(at.x, at.y)]));
  if (player !== undefined) return selectSender(player);
  const cell = Object.keys(run.groups).find(id => {
    outline(g, frame, run.groups[id].outline ?? []);
    return g.isPointInPath(event.offsetX * devicePixelRatio, event.offsetY * devicePixelRatio);
  });
  if (cell !== undefined) selectGroup(Number(cell));
}

function pressKey(event) {
  const target = event.target.tagName;
  if (event.ctrlKey || event.metaKey || event.altKey || target === "SELECT") return;
  // Space belongs to a button or checkbox that has the focus.
  if (event.key === " " && (target === "BUTTON" || event.target.type === "checkbox")) return;
  const jump = jumps.find(j => j.key === event.key.toLowerCase());
  const action = jump ? () => jumpTo(jump.type) : {
    " ": () => setPlaying(!playing), ArrowRight: stepForward, ArrowLeft: stepBack,
    Home: () => stopAt(run.start), End: () => stopAt(endOfRun),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

function fillControls() {
  const protocol = { dvmrp: "DVMRP", "pim-sm": "PIM-SM", "pim-ssm": "PIM-SSM", ideal: "ideal multicast", "": "unicast" }[run.protocol];
  const players = hosts.filter(host => nodes[host].role === "player");
  setText("about", `${protocol}, ${plural(routers.length, "router")}, ${plural(players.length, "player")}`);
  const groups = Object.keys(run.groups).map(Number);
  if (!groups.length || marks.some(m => m.group === NONE && isHop(m))) groups.unshift(NONE);
  for (const group of groups) $("group").add(new Option(groupName(group), group));
  $("player").add(new Option("all", NONE));
  for (const host of hosts) $("player").add(new Option(nameOf(host), host));
  for (const jump of jumps) {
    jump.button = Object.assign(document.createElement("button"), { id: `next-${jump.type}`, textContent: jump.text, onclick: () => jumpTo(jump.type) });
    jump.button.style.setProperty("--colour", kinds[jump.type].colour);
    $("jumps").append(jump.button);
  }
  Object.assign($("scrub"), { min: run.start / SECOND, max: endOfRun / SECOND });
  $("area-panel").hidden = !marks.some(m => m.type === "move");
}

function start() {
  fillControls();
  drawLegend();
  $("play").onclick = () => setPlaying(!playing);
  $("back").onclick = stepBack;
  $("forward").onclick = stepForward;
  $("scrub").oninput = () => show($("scrub").value * SECOND);
  $("group").onchange = () => selectGroup(Number($("group").value));
  $("player").onchange = () => selectSender(Number($("player").value));
  $("area").onclick = clickArea;
  $("network").onclick = event => {
    const host = clicked(event, shownHosts(view).map(h => [h, layout.spots[h]]));
    if (host !== undefined) selectSender(host);
  };
  addEventListener("keydown", pressKey);
  addEventListener("resize", () => select(view.group, view.sender));
  const { group, sender } = bestTree();
  // Without multicast a packet is relayed by several hosts, so no one sender tells the story.
  select(group, run.protocol ? sender : NONE);
}

start();
