// The run, and the state of one group's trees at one time. Times are in microseconds.
"use strict";
const NONE = -1, SECOND = 1e6;
const RECENT = 1.2 * SECOND; // how long a packet keeps its sender and its links lit
const $ = id => document.getElementById(id);
const run = JSON.parse($("run").textContent);
const nodes = run.nodes;
const floods = run.protocol === "dvmrp";
const nameOf = node => nodes[node].name;
const groupName = group => group === NONE ? "no group" : run.groups[group].name;
const isLAN = segment => run.segments[segment][1] === NONE;
const rootOf = source => source === NONE ? NONE : nodes[source].root;
const hosts = [...nodes.keys()].filter(i => nodes[i].role !== "router");
const routers = [...nodes.keys()].filter(i => nodes[i].role === "router");
const isHop = m => run.types.indexOf(m.type) >= run.types.indexOf("data");

const marks = run.marks.map(([at, type, node, peer, segment, group, source, a, b]) => {
  const m = { at, type: run.types[type], node, peer, segment, group, source, took: 0 };
  if (isHop(m)) return Object.assign(m, { took: a, packet: b });
  return Object.assign(m, m.type === "move" ? { x: a / 1e4, y: b / 1e4 } : { reason: run.reasons[a] });
});
const endOfRun = marks.reduce((end, m) => Math.max(end, m.at + m.took), run.end);

// Under DVMRP the first packet of a tree is its flood. Marks from before the page starts have a negative time.
if (floods) {
  const firstPackets = new Map();
  for (const m of marks) {
    if (m.source === NONE) continue;
    const key = `${m.group} ${rootOf(m.source)}`;
    if (!firstPackets.has(key)) firstPackets.set(key, m.type === "data" && m.at >= 0 ? m.packet : NONE);
    if (m.type === "data" && firstPackets.get(key) === m.packet) m.type = "flood";
  }
}
const isData = m => m.type === "data" || m.type === "flood" || m.type === "register";

// Players take their first steps at different times, but are there from the start.
const firstPlaces = new Map();
for (const m of marks.toReversed()) {
  if (m.type === "move") firstPlaces.set(m.node, { x: m.x, y: m.y });
  if (m.type === "absent") firstPlaces.delete(m.node);
}

// A View holds the marks of one group, from one sender's tree or (NONE) from all.
class View {
  constructor(group, sender) {
    Object.assign(this, { group, sender, root: rootOf(sender) });
    this.marks = marks.filter(m => this.concerns(m));
    this.rewind();
  }

  concerns(m) {
    if (["move", "absent", "fault", "repair"].includes(m.type)) return true;
    if (m.group !== this.group) return false;
    return this.root === NONE || m.source === NONE || rootOf(m.source) === this.root;
  }

  rewind() {
    Object.assign(this, {
      time: -Infinity, next: 0, moving: [], crosses: [], places: new Map(firstPlaces), members: new Map(),
      lastSent: new Map(), ports: new Map(), downLinks: new Set(), downRouters: new Set(),
    });
  }

  seek(time) {
    if (time < this.time) this.rewind();
    this.time = time;
    while (this.next < this.marks.length && this.marks[this.next].at <= time) this.apply(this.marks[this.next++]);
    this.moving = this.moving.filter(m => m.at + m.took > time);
    this.crosses = this.crosses.filter(m => m.at + SECOND / 2 > time);
  }

  apply(m) {
    if (m.at + m.took > this.time) this.moving.push(m);
    switch (m.type) {
      case "move": this.places.set(m.node, { x: m.x, y: m.y, from: this.places.get(m.node)?.move, move: m }); break;
      case "absent": this.places.delete(m.node); break;
      case "join": this.members.set(m.node, m.at); break;
      case "leave": this.members.delete(m.node); break;
      case "up": case "down": Object.assign(this.branch(m), { state: m.type, changed: m.at, carried: -Infinity }); break;
      case "fault": case "repair": this.applyFault(m); break;
      case "drop": case "miss": this.crosses.push(m); break;
      case "data": case "flood": case "register": this.applyData(m); break;
    }
  }

  applyData(m) {
    if (nodes[m.node].role !== "router") return void this.lastSent.set(m.node, m.at);
    const branch = this.branch(m);
    branch.carried = m.at;
    // A DVMRP branch forwards until it is pruned, so a packet on it shows its state.
    if (floods && !isLAN(m.segment)) branch.state = "up";
  }

  applyFault(m) {
    const [down, which] = m.segment === NONE ? [this.downRouters, m.node] : [this.downLinks, m.segment];
    if (m.type === "fault") down.add(which); else down.delete(which);
    if (!floods) return;
    // Routes move, and the next packets show where the trees now run.
    for (const port of this.ports.values()) {
      if (isLAN(port.segment)) continue;
      for (const [root, branch] of port.branches) if (branch.state === "up") port.branches.delete(root);
    }
  }

  // branch is the state of one tree on one router's side of a segment.
  branch(m) {
    const key = m.segment * nodes.length + m.node, root = rootOf(m.source);
    if (!this.ports.has(key)) this.ports.set(key, { segment: m.segment, from: m.node, branches: new Map() });
    const { branches } = this.ports.get(key);
    if (!branches.has(root)) branches.set(root, { state: "", changed: -Infinity, carried: -Infinity });
    return branches.get(root);
  }

  // status is "grafted", "forwarding", "pruned" or "".
  status({ branches }) {
    const within = (time, span) => time >= 0 && this.time - time < span;
    // A sender that is pruned off the shared tree overrides that tree.
    const overridden = this.root !== NONE && branches.get(this.root)?.state === "down";
    let status = "";
    for (const [root, b] of branches) {
      if (b.state === "up" && !(root === NONE && overridden)) {
        if (within(b.changed, SECOND)) return "grafted";
        status = "forwarding";
      } else if (within(b.carried, RECENT)) status = "forwarding";
      // Only DVMRP routers remember a prune.
      else if (b.state === "down" && (floods || within(b.changed, 2 * SECOND))) status ||= "pruned";
    }
    return status;
  }

  justJoined(node) {
    const since = this.members.get(node);
    return since >= 0 && this.time - since < SECOND / 2 && node !== this.sender;
  }

  isSending(node) {
    return this.time - this.lastSent.get(node) < RECENT;
  }

  isSender(node) {
    return this.sender === NONE ? this.isSending(node) : node === this.sender;
  }
}

// bestTree is the group and sender whose tree has the most to show.
function bestTree() {
  const weights = { data: 0.001, flood: 0.001, prune: 1, pimPrune: 1, graft: 5, pimJoin: 2 }, trees = new Map();
  for (const m of marks) {
    if (!weights[m.type] || m.source === NONE) continue;
    const key = `${m.group} ${rootOf(m.source)}`;
    if (!trees.has(key)) trees.set(key, { group: m.group, sender: NONE, score: 0 });
    const tree = trees.get(key);
    tree.score += weights[m.type];
    if (isData(m) && tree.sender === NONE) tree.sender = m.source;
  }
  const none = { group: Number(Object.keys(run.groups)[0] ?? NONE), sender: NONE, score: 0 };
  return [...trees.values()].reduce((best, tree) => tree.score > best.score ? tree : best, none);
}
