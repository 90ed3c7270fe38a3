// What the page says about each event.
const colours = {
  ink: "#1c2430", faint: "#cfd5de", grey: "#8b95a5", data: "#0072b2", flood: "#8e44ad",
  prune: "#d55e00", graft: "#008a62", igmp: "#9a7500", member: "#f0c000", fault: "#c4161c",
};

const causes = {
  undiscovered: "it had not joined the group", joining: "its join had not yet taken effect", left: "it had left the group",
  queue_full: "a queue was full", link_loss: "of random loss", outage: "of an outage", table_full: "a router's table was full",
};
const routerOf = host => nameOf(nodes[host].router);
const treeName = m => m.source === NONE ? "the shared tree" : `the tree of ${nameOf(m.source)}`;
const faultName = m => m.segment === NONE ? `Router ${nameOf(m.node)}` : `The link ${run.segments[m.segment].map(nameOf).join(" – ")}`;

// Each type of mark has a colour. A packet has a shape and a label. Those with a
// sentence are told, and playback slows down for those marked slow.
const kinds = {
  data: { colour: colours.data, shape: "circle" },
  register: { colour: colours.data, shape: "square" },
  ack: { colour: colours.grey, shape: "triangle", label: "ack" },
  session: { colour: colours.igmp, shape: "triangle" },
  flood: {
    colour: colours.flood, shape: "circle", label: "flood", slow: true,
    tell: m => `Flood: ${nameOf(m.node)} ${m.node === m.source ? `sends a first packet to ${groupName(m.group)}`
      : `copies the packet to ${isLAN(m.segment) ? "its LAN, which has a member" : nameOf(m.peer)}`}.`,
    lesson: "Routers do not know where the members are, so a sender's first packet goes to every router. Those that do not want it will prune.",
  },
  prune: {
    colour: colours.prune, shape: "square", label: "prune", slow: true,
    tell: m => `Prune: ${nameOf(m.node)} tells ${nameOf(m.peer)} to stop sending it ${groupName(m.group)}.`,
    lesson: "A router with no member behind it cuts itself off the tree. If the router before it now serves no one, that one prunes too.",
  },
  graft: {
    colour: colours.graft, shape: "diamond", label: "graft", slow: true,
    tell: m => `Graft: ${nameOf(m.node)} asks ${nameOf(m.peer)} to send it ${groupName(m.group)} again.`,
    lesson: "A member has appeared behind a pruned link. The graft undoes the prunes, hop by hop toward the sender, until it meets the tree.",
  },
  pimJoin: {
    colour: colours.graft, shape: "diamond", label: "join", slow: true,
    tell: m => `Join: ${nameOf(m.node)} asks ${nameOf(m.peer)} for a branch of ${treeName(m)}.`,
    lesson: "PIM sends nothing unasked. A join goes hop by hop toward the tree's root until it meets the tree, and is repeated to keep the branch.",
  },
  pimPrune: {
    colour: colours.prune, shape: "square", label: "prune", slow: true,
    tell: m => `Prune: ${nameOf(m.node)} tells ${nameOf(m.peer)} to stop sending it ${m.source === NONE ? "the shared tree" : `the packets of ${nameOf(m.source)}`}.`,
    lesson: "No member behind this router needs them any more, or they now come by a shorter path.",
  },
  stop: {
    colour: colours.prune, shape: "triangle", label: "stop",
    tell: m => `${nameOf(m.node)} passes a Register-Stop toward the router of ${nameOf(m.source)}.`,
    lesson: "The rendezvous point no longer needs this sender's packets wrapped in Registers.",
  },
  report: {
    colour: colours.igmp, shape: "triangle", label: "report",
    tell: m => `${nameOf(m.node)} sends ${routerOf(m.node)} an IGMP report for ${groupName(m.group)}.`,
    lesson: "A report tells the router that its LAN has a member. Hosts repeat it in case it was lost.",
  },
  unreport: {
    colour: colours.igmp, shape: "triangle", label: "leave",
    tell: m => `${nameOf(m.node)} tells ${routerOf(m.node)} by IGMP that it has left ${groupName(m.group)}.`,
    lesson: "The router first checks whether another member is left, so packets keep coming for a while.",
  },
  query: {
    colour: colours.igmp, shape: "triangle", label: "query",
    tell: m => `${nameOf(m.node)} asks its LAN whether anyone still wants ${groupName(m.group)}.`,
    lesson: "If no host answers, the router stops forwarding the group to that LAN.",
  },
  join: {
    colour: colours.member, tell: m => `${nameOf(m.node)} joins ${groupName(m.group)}.`,
    lesson: "It now wants the group's packets, and gets them once the network has heard.",
  },
  leave: {
    colour: colours.member, tell: m => `${nameOf(m.node)} leaves ${groupName(m.group)}.`,
    lesson: "It no longer wants the group's packets.",
  },
  up: {
    colour: colours.graft, tell: m => `${nameOf(m.node)} starts forwarding to ${isLAN(m.segment) ? "its LAN" : nameOf(m.peer)}.`,
    lesson: "The tree has gained a branch. The sender's next packet will follow it.",
  },
  down: {
    colour: colours.prune, tell: m => `${nameOf(m.node)} stops forwarding to ${isLAN(m.segment) ? "its LAN" : nameOf(m.peer)}.`,
    lesson: "The tree has lost a branch that led to no member, so no more bandwidth is spent on it.",
  },
  drop: { colour: colours.fault, tell: m => `A packet from ${nameOf(m.node)} is dropped because ${causes[m.reason]}.` },
  miss: { colour: colours.fault, tell: m => `${nameOf(m.node)} misses an update from ${nameOf(m.source)} because ${causes[m.reason]}.` },
  fault: { colour: colours.fault, tell: m => `${faultName(m)} goes down.` },
  repair: { colour: colours.grey, tell: m => `${faultName(m)} is back.` },
};

// A Story is the told marks of a View, in order of time.
class Story {
  constructor(view) {
    this.told = view.marks.filter(m => m.at >= 0 && kinds[m.type]?.tell);
    this.hasData = view.marks.some(isData);
    this.slow = this.told.filter(m => kinds[m.type].slow);
    const times = this.slow.map(m => m.took).sort((a, b) => a - b);
    this.typicalHop = times[times.length >> 1];
    // Stepping stops with a packet halfway along its link, where it can be seen.
    const stops = this.told.filter(m => m.type !== "up" && m.type !== "down").map(m => m.at + m.took / 2);
    this.stops = [...new Set(stops)].sort((a, b) => a - b);
  }

  // latest lists up to count marks that have begun by then.
  latest(time, count) {
    const end = this.told.findLastIndex(m => m.at <= time) + 1;
    return this.told.slice(Math.max(0, end - count), end);
  }

  // episodes lists the first mark of each burst of one type.
  episodes(type) {
    let busyUntil = -Infinity;
    return this.told.filter(m => {
      if (m.type !== type) return false;
      const first = m.at > busyUntil;
      busyUntil = Math.max(busyUntil, m.at + m.took + this.typicalHop);
      return first;
    });
  }
}
