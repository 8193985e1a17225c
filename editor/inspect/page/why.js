// The chain from a root to the selected object. It takes a walk of the whole
// heap, so it is traced only when asked for.

const rootNames = {root: 'root', script: 'script', held: 'held by a load or the inspector'};
const edgeNames = {outer: 'its outer', reported: 'AddReferences'};

let tracing = null; // cancels the trace under way

function resetWhy() {
  tracing?.abort();
  $('why').replaceChildren(h('p.dim', null, 'Trace draws the shortest chain from a root to the chosen object.'));
}

async function trace() {
  tracing?.abort();
  tracing = new AbortController();
  const {signal} = tracing;
  $('why').replaceChildren(h('p.dim', null, 'Tracing…'));
  try {
    const why = await call('why', {id: address.selected}, {signal});
    $('why').replaceChildren(chainOf(why), holdersOf(why));
  } catch (error) {
    if (!signal.aborted) $('why').replaceChildren(h('p.bad', null, error.message));
  }
}

function edgeText({kind, path = ''}) {
  return edgeNames[kind] ?? (kind === 'key' ? 'key of ' + path : path);
}

function chainOf({chain = [], skipped}) {
  if (!chain.length) return h('p.bad', null, 'No root reaches it, so the next collection frees it. If the game is moving its holders, trace again.');
  const stops = chain.flatMap((hop, i) => [
    i === 0 && h('.stop.root', null, rootNames[hop.kind] ?? hop.kind),
    skipped && i === chain.length / 2 && h('.arrow.skipped', null, `${grouped(skipped)} more`),
    h('.arrow', null, edgeText(hop)),
    h('.stop', null, objectLink(hop.object), h('span.clip.dim', null, hop.object.class)),
  ]);
  const isHeldByEdit = chain[0].object.class === 'marrow.UndoHistory';
  return h('div', null, h('.chain', null, stops),
    isHeldByEdit && h('p.dim', null, 'An edit holds it. Clear the history to see whether the game does too.'));
}

function holdersOf({referrers = [], inner = 0, total}) {
  const unlisted = total - inner - referrers.length;
  const line = (holder, how) => h('.referrer', null, holder, h('span.clip', {title: how}, how));
  return h('div', null,
    h('h2', null, `Held by ${counted(total, 'reference')}`),
    referrers.map(hop => line(hop.object ? objectLink(hop.object) : rootNames[hop.kind] ?? hop.kind, edgeText(hop))),
    unlisted > 0 && h('p.dim', null, `and ${grouped(unlisted)} more`),
    inner > 0 && line(counted(inner, 'inner object'), 'as outer'));
}
