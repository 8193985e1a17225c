// Instances of prefabs: placing one, and its overrides.

const overrideTitles = {
  changed: 'Differs from the prefab',
  pinned: 'Pinned: it stays as it is when the prefab changes',
  inside: 'A part of it is overridden',
};

function instanceBar(id, instance) {
  const {of, overrides = [], total = 0} = instance;
  const revert = path => change('revert', () => ({id, path}));
  const chip = path => h('button.small.chip', {title: 'Revert ' + path, onclick: once(() => revert(path))}, path + ' ↺');
  return item('instance', [id, instance], () => h('.bar', null,
    h('.line', null, h('span.dim', null, 'Instance of'), h('button.plain.link', {id: 'prefab', onclick: () => openAsset(of)}, of),
      h('.buttons', null, h('button.small', {id: 'revert-all', title: 'Take all from the prefab again, removed objects too', onclick: () => revert('')}, 'Revert all'))),
    h('details', {open: details.listsOverrides, ontoggle: event => details.listsOverrides = event.target.open},
      h('summary.dim', null, counted(total, 'override')),
      h('.chips', null, overrides.map(chip), total > overrides.length && h('span.dim', null, `and ${grouped(total - overrides.length)} more`)))));
}

// overrideItem returns the cell of a row of an instance that has its pin and its revert.
function overrideItem(row) {
  const {id, override, overridePath: path} = row;
  const act = name => change(name, () => ({id, path}), {onReply: () => setProblem(row, null), onFailure: ({message}) => setProblem(row, {message})});
  const button = (name, title) => h('button.small', {title, ariaLabel: `${title} ${row.path}`, onclick: once(() => act(name))}, name);
  return item('override', [override, path, row.locked], () => h('.override', null,
    override !== 'pinned' && button('pin', 'Pin'),
    override !== 'same' && !row.locked && button('revert', 'Revert')));
}

// pickPrefab lets the user choose an asset, and puts an instance of it in a reference or at the end of a slice.
function pickPrefab(row) {
  let files;
  const choose = ({path}) => {
    const name = $('picker-name').value;
    $('picker').close();
    addTo(row, {action: 'place', text: path, name}, {onReply: ({note}) => note && showError(new Error(note))});
  };
  const find = async (text, offset, signal) => {
    files ??= await call('assets', {for: {id: row.id, path: row.path}}, {signal}) ?? [];
    const matching = matchingAssets(files, text);
    if (!matching.length) return [notice('No asset that fits here matches.')];
    const lines = matching.slice(offset, offset + pageSize).map(file =>
      item(file.path, file, () => h('.node', {depth: 0.6}, nodeLabel(file.path, file.class, {onclick: () => choose(file)}))));
    return [pager('prefabs', {offset, total: matching.length}, 0, to => picker.load(to)), ...lines];
  };
  picker.open(`Place an instance in ${row.path}`, find, {asksName: true});
}
