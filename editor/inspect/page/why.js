// The chain from a root to the selected object. It takes a walk of the whole
// heap, so it is traced only when asked for.

const rootNames = {root: 'root', script: 'script', held: 'held by a load or a PostInit'};
const edgeNames = {outer: 'its outer', reported: 'AddReferences'};

function resetWhy() {
  $('why').replaceChildren(h('p.dim', null, 'Trace draws the shortest chain from a root to the chosen object.'));
}

function edgeText({kind, path = ''}) {
  return edgeNames[kind] ?? (kind === 'key' ? 'key of ' + path : path);
}

async function trace() {
  const id = address.selected;
  let why;
  try {
    why = await call('why', {id});
  } catch (error) {
    return showError(error);
  }
  if (id !== address.selected) return;
  const {chain = [], referrers = [], skipped, inner = 0, total} = why;
  const unlisted = total - inner - referrers.length;
  const stops = chain.flatMap((hop, i) => [
    i === 0 && h('.stop.root', null, rootNames[hop.kind] ?? hop.kind),
    skipped && i === chain.length / 2 && h('.arrow.skipped', null, `${grouped(skipped)} more`),
    h('.arrow', null, edgeText(hop)),
    h('.stop', null, objectLink(hop.object), h('span.clip.dim', null, hop.object.class))]);
  $('why').replaceChildren(
    chain.length ? h('.chain', null, stops) : h('p.bad', null, 'No root reaches it: the next collection frees it.'),
    chain[0]?.object.class === 'marrow.UndoHistory' ? h('p.dim', null, 'An edit holds it. Clear the history to see whether the game does too.') : '',
    h('h2', null, `Held by ${counted(total, 'reference')}`),
    ...referrers.map(hop => h('.referrer', null, hop.object ? objectLink(hop.object) : rootNames[hop.kind] ?? hop.kind,
      h('span.clip', {title: edgeText(hop)}, edgeText(hop)))),
    unlisted > 0 ? h('p.dim', null, `and ${grouped(unlisted)} more`) : '',
    inner > 0 ? h('.referrer', null, counted(inner, 'inner object'), h('span.clip', null, 'their outer')) : '');
}
