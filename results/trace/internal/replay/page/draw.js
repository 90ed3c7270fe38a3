// Drawing on the canvases, in CSS pixels.
function pen(canvas) {
  const ratio = devicePixelRatio, width = canvas.clientWidth, height = canvas.clientHeight;
  canvas.width = width * ratio;
  canvas.height = height * ratio;
  const g = canvas.getContext("2d");
  g.scale(ratio, ratio);
  return Object.assign(g, { width, height, textAlign: "center", textBaseline: "middle", lineJoin: "round" });
}

const between = (p, q, share) => ({ x: p.x + (q.x - p.x) * share, y: p.y + (q.y - p.y) * share });
const toward = (p, angle, length) => ({ x: p.x + Math.cos(angle) * length, y: p.y + Math.sin(angle) * length });
const bearing = (p, q) => Math.atan2(q.y - p.y, q.x - p.x);

function path(g, points) {
  g.beginPath();
  for (const p of points) g.lineTo(p.x, p.y);
}

function paint(g, fill, stroke, width = 1.5) {
  Object.assign(g, { fillStyle: fill, strokeStyle: stroke, lineWidth: width });
  if (fill) g.fill();
  if (stroke) g.stroke();
}

function line(g, p, q, colour, width, dash = []) {
  g.setLineDash(dash);
  path(g, [p, q]);
  paint(g, null, colour, width);
  g.setLineDash([]);
}

function shape(g, name, p, radius, fill, stroke, turn = -Math.PI / 2) {
  const corners = { triangle: 3, diamond: 4, square: 4 }[name];
  if (name === "square") turn = Math.PI / 4;
  if (corners) path(g, Array.from({ length: corners }, (_, i) => toward(p, turn + 2 * Math.PI * i / corners, radius * 1.3)));
  else { g.beginPath(); g.arc(p.x, p.y, radius, 0, 2 * Math.PI); }
  g.closePath();
  paint(g, fill, stroke);
}

function label(g, text, p, colour, font = "12px") {
  Object.assign(g, { font: `${font} system-ui, sans-serif`, fillStyle: colour, strokeStyle: "#fff", lineWidth: 4 });
  g.strokeText(text, p.x, p.y);
  g.fillText(text, p.x, p.y);
}

function cross(g, p, size = 9) {
  for (const angle of [Math.PI / 4, -Math.PI / 4]) line(g, toward(p, angle, size), toward(p, angle, -size), colours.fault, 3);
}

// drawBranch draws the link from p to q as part of a tree.
function drawBranch(g, p, q, status, width = 4) {
  const angle = bearing(p, q);
  if (status === "pruned") {
    line(g, p, q, colours.prune, width / 2, [5, 4]);
    const cut = between(p, q, 0.35);
    return line(g, toward(cut, angle + Math.PI / 2, width * 2), toward(cut, angle - Math.PI / 2, width * 2), colours.prune, width * 0.8);
  }
  const colour = status === "grafted" ? colours.graft : colours.data;
  line(g, p, q, colour, status === "grafted" ? width * 1.5 : width);
  shape(g, "triangle", between(p, q, 0.68), width * 1.8, colour, null, angle);
}

function drawHost(g, p, radius, member, sender, role = "player") {
  if (sender) shape(g, "circle", p, radius + 4, "#fff", colours.data);
  shape(g, role === "player" ? "circle" : "square", p, radius, sender ? colours.data : member ? colours.member : "#fff", member || sender ? colours.ink : colours.grey);
}

function drawNewcomer(g, p, labelled) {
  shape(g, "circle", p, 10, null, colours.graft);
  if (labelled) label(g, "just joined", { x: p.x, y: p.y - 21 }, colours.graft, "bold 13px");
}

// drawPacket points the way if it is given a heading.
function drawPacket(g, p, type, labelled, heading) {
  const kind = kinds[type];
  if (kind.slow && heading !== undefined) shape(g, "triangle", toward(p, heading, 16), 5, kind.colour, "#fff", heading);
  shape(g, kind.shape, p, kind.slow ? 8 : 6, kind.colour, "#fff");
  if (labelled && kind.label) label(g, kind.label, Math.abs(Math.sin(heading)) > 0.8 ? { x: p.x + 34, y: p.y } : { x: p.x, y: p.y - 20 }, kind.colour, "bold 14px");
}

// areaFrame maps the unit square, with y upward, into the middle of a canvas.
function areaFrame(canvas) {
  const side = Math.min(canvas.clientWidth, canvas.clientHeight) - 28;
  const left = (canvas.clientWidth - side) / 2, top = (canvas.clientHeight - side) / 2;
  return { side, left, top, place: (x, y) => ({ x: left + x * side, y: top + (1 - y) * side }) };
}

function outline(g, frame, corners) {
  path(g, corners.map(corner => frame.place(...corner)));
  g.closePath();
}

function drawArea(view) {
  const g = pen($("area")), frame = areaFrame($("area")), few = view.places.size <= 40;
  const cell = run.groups[view.group]?.outline;
  if (cell) { outline(g, frame, cell); paint(g, "#fdf3c8"); }
  for (const corners of run.cells) { outline(g, frame, corners); paint(g, null, colours.faint, 1); }
  if (cell) { outline(g, frame, cell); paint(g, null, colours.igmp); }
  g.save();
  outline(g, frame, [[0, 0], [1, 0], [1, 1], [0, 1]]);
  paint(g, null, colours.grey, 1);
  g.clip();
  for (const [node, at] of view.places) {
    if (!few && node !== view.sender) continue;
    const p = frame.place(at.x, at.y), matters = node === view.sender || view.members.has(node);
    shape(g, "circle", p, (nodes[node].vision ?? 0) * frame.side, matters && "#f0c00014", matters ? colours.igmp : "#e4e8ee");
    if (at.from) line(g, frame.place(at.from.x, at.from.y), p, colours.grey, 1.5, [2, 3]);
  }
  g.restore();
  for (const [node, at] of view.places) {
    const p = frame.place(at.x, at.y);
    drawHost(g, p, few ? 6 : 3, view.members.has(node), view.isSender(node));
    if (few || node === view.sender) label(g, nameOf(node), { x: p.x, y: p.y + 20 }, colours.ink);
    if (view.justJoined(node)) drawNewcomer(g, p, few);
  }
  for (const m of view.crosses) {
    const at = m.type === "miss" && view.places.get(m.node);
    if (at) cross(g, frame.place(at.x, at.y));
  }
}

// layOut places the routers, and fans each one's hosts into the widest gap between its links.
function layOut(width, height) {
  const radius = Math.max(2, Math.min(13, 75 / Math.sqrt(routers.length))), reach = radius * (crowded ? 2.2 : 3.3), margin = reach + (crowded ? 10 : 38);
  const scale = axis => {
    const values = routers.map(r => nodes[r].place[axis]);
    const low = values.reduce((a, b) => Math.min(a, b)), high = values.reduce((a, b) => Math.max(a, b));
    return value => high > low ? (value - low) / (high - low) : 0.5;
  };
  const across = scale(0), up = scale(1);
  const spots = routers.map(r => ({
    x: margin + across(nodes[r].place[0]) * (width - 2 * margin), y: height - margin - up(nodes[r].place[1]) * (height - 2 * margin),
  }));
  const angles = routers.map(() => []), attached = routers.map(() => []), onLAN = run.segments.map(() => []);
  for (const [a, b] of run.segments.filter(s => s[1] !== NONE)) {
    angles[a].push(bearing(spots[a], spots[b]));
    angles[b].push(bearing(spots[b], spots[a]));
  }
  for (const host of hosts) { attached[nodes[host].router].push(host); onLAN[nodes[host].lan].push(host); }
  for (const r of routers) {
    const sorted = angles[r].length ? angles[r].sort((a, b) => a - b) : [0];
    const gaps = sorted.map((from, i) => ({ from, size: (sorted[i + 1] ?? sorted[0] + 2 * Math.PI) - from }));
    const gap = gaps.reduce((a, b) => b.size > a.size ? b : a), count = attached[r].length;
    const apart = Math.min(0.9, gap.size / (count + 1));
    attached[r].forEach((host, i) => { spots[host] = toward(spots[r], gap.from + gap.size / 2 + (i - (count - 1) / 2) * apart, reach); });
  }
  return { width, height, radius, spots, onLAN };
}

let layout = {};

// shownHosts leaves out those of a crowd that have no part in the tree.
const crowded = hosts.length > 60;
const shownHosts = view => hosts.filter(host => !crowded || view.members.has(host) || view.isSender(host) || nodes[host].role !== "player");

// ends lists where a hop is going: the next router, or those on a LAN who want it.
function ends(view, m) {
  if (!isLAN(m.segment)) return [m.peer];
  if (nodes[m.node].role !== "router") return [nodes[m.node].router];
  if (m.peer !== NONE) return [m.peer];
  const listeners = layout.onLAN[m.segment].filter(host => view.members.has(host));
  return crowded || listeners.length && isData(m) ? listeners : layout.onLAN[m.segment];
}

function drawNetwork(view) {
  const g = pen($("network"));
  if (layout.width !== g.width || layout.height !== g.height) layout = layOut(g.width, g.height);
  const { spots, radius } = layout, width = Math.max(1.5, radius / 3.2), counts = { forwarding: 0, pruned: 0 };
  for (const [a, b] of run.segments) if (b !== NONE) line(g, spots[a], spots[b], colours.faint, width / 2);
  for (const host of shownHosts(view)) line(g, spots[host], spots[nodes[host].router], view.isSender(host) ? colours.data : colours.faint, width / 2);
  for (const port of view.ports.values()) {
    const status = view.status(port), from = spots[port.from];
    if (!status) continue;
    if (!isLAN(port.segment)) {
      drawBranch(g, from, spots[run.segments[port.segment].find(end => end !== port.from)], status, width);
      counts[status === "pruned" ? "pruned" : "forwarding"]++;
    } else if (status !== "pruned") {
      for (const host of layout.onLAN[port.segment]) if (view.members.has(host)) line(g, from, spots[host], colours.data, width / 2);
    }
  }
  drawNodes(g, view);
  drawTraffic(g, view);
  return counts;
}

function drawNodes(g, view) {
  const { spots, radius } = layout;
  for (const host of shownHosts(view)) {
    drawHost(g, spots[host], Math.max(2, radius * (crowded ? 0.3 : 0.46)), view.members.has(host), view.isSender(host), nodes[host].role);
    if (view.justJoined(host)) drawNewcomer(g, spots[host], false);
    const home = spots[nodes[host].router];
    if (!crowded || host === view.sender) label(g, nameOf(host), toward(spots[host], bearing(home, spots[host]), 21), colours.ink);
  }
  for (const r of routers) {
    shape(g, "circle", spots[r], radius, "#fff", colours.ink);
    if (radius >= 9) label(g, nameOf(r), spots[r], colours.ink, radius >= 12 ? "12px" : "10px");
  }
  if (run.rendezvous !== NONE) label(g, "rendezvous point", toward(spots[run.rendezvous], Math.PI / 2, radius + 9), colours.flood);
}

function drawTraffic(g, view) {
  const { spots } = layout, middle = segment => between(...run.segments[segment].map(end => spots[end]), 0.5);
  for (const segment of view.downLinks) cross(g, middle(segment), 13);
  for (const r of view.downRouters) cross(g, spots[r], layout.radius + 6);
  for (const m of view.crosses) cross(g, m.type === "miss" || m.segment === NONE || isLAN(m.segment) ? spots[m.node] : middle(m.segment));
  const labelled = view.moving.filter(m => kinds[m.type].label).length <= 12;
  for (const m of view.moving) {
    for (const end of ends(view, m)) {
      const from = spots[m.node], to = spots[end];
      drawPacket(g, between(from, to, (view.time - m.at) / m.took), m.type, labelled, bearing(from, to));
    }
  }
}

function drawTimeline(story) {
  const g = pen($("timeline")), thumb = 8; // half the width of the slider's thumb
  const shown = story.told.filter(m => kinds[m.type].slow || m.type === "fault");
  for (const m of shown) {
    const x = thumb + (m.at - run.start) / (endOfRun - run.start) * (g.width - 2 * thumb);
    g.fillStyle = kinds[m.type].colour;
    g.fillRect(x - 2, m.type === "flood" ? 0 : 6, 4, m.type === "flood" ? 6 : 8);
  }
}

function drawLegend() {
  const centre = { x: 20, y: 11 }, left = { x: 2, y: 11 }, right = { x: 36, y: 11 }, present = new Set(marks.map(m => m.type));
  const packets = {
    data: "packet", flood: "flooded packet", register: "packet in a Register", prune: "prune", graft: "graft", pimJoin: "PIM join",
    pimPrune: "PIM prune", stop: "Register-Stop", ack: "graft ack", report: "IGMP", session: "session message",
  };
  const entries = [
    ["sender", g => drawHost(g, centre, 5, false, true)],
    ["member", g => drawHost(g, centre, 6, true, false)],
    ["other player", g => drawHost(g, centre, 6, false, false)],
    hosts.some(host => nodes[host].role !== "player") && ["server or reflector", g => drawHost(g, centre, 6, false, false, "server")],
    present.has("move") && ["what a player sees", g => shape(g, "circle", centre, 10, "#f0c00014", colours.igmp)],
    run.cells.length > 0 && ["the group's cell", g => shape(g, "square", centre, 9, "#fdf3c8", colours.igmp)],
    ["router", g => shape(g, "circle", centre, 9, "#fff", colours.ink)],
    ["forwarding", g => drawBranch(g, left, right, "forwarding")],
    present.has("down") && ["pruned", g => drawBranch(g, left, right, "pruned")],
    present.has("up") && [floods ? "just grafted" : "just added", g => drawBranch(g, left, right, "grafted")],
    ...Object.entries(packets).map(([type, text]) => present.has(type) && [text, g => drawPacket(g, centre, type)]),
    ["dropped, missed or down", g => cross(g, centre)],
  ];
  for (const [text, draw] of entries.filter(Boolean)) {
    const item = document.createElement("li"), canvas = document.createElement("canvas");
    item.append(canvas, text);
    $("legend").append(item);
    draw(pen(canvas));
  }
}
