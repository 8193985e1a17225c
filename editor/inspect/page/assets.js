// The list of the store's assets, and the bar above an object that is in one.

const assets = {
  files: null, // from the last scan; reading them all again each second would cost too much
  trouble: '', // with that scan
  open: [],    // from the status
  offset: 0,
  scan: null,
};

async function scanAssets() {
  assets.scan?.abort();
  assets.scan = new AbortController();
  const {signal} = assets.scan;
  try {
    assets.files = await call('assets', {}, {signal}) ?? [];
    assets.trouble = '';
  } catch (error) {
    if (!signal.aborted) assets.trouble = error.message;
  }
  drawAssets();
}

function filterAssets(assetFilter) {
  amend({assetFilter});
  turnAssetsTo(0);
}

function turnAssetsTo(offset) {
  assets.offset = offset;
  drawAssets();
}

function showOpenAssets({store, assets: open = []}) {
  const unsaved = open.filter(asset => asset.unsaved).length;
  assets.open = open;
  $('show-assets').hidden = !store && address.view !== 'assets';
  Object.assign($('unsaved-count'), {hidden: !unsaved, textContent: unsaved, title: `${counted(unsaved, 'asset')} with unsaved changes`});
  drawAssets();
}

function matchingAssets(files, text) {
  const wanted = text.trim().toLowerCase();
  return files.filter(file => `${file.path} ${file.class ?? ''}`.toLowerCase().includes(wanted));
}

function drawAssets() {
  if (address.view !== 'assets') return;
  if (assets.trouble || !assets.files) return reconcile($('asset-list'), [notice(assets.trouble || 'Reading the store…')]);
  const open = new Map(assets.open.map(asset => [asset.path, asset]));
  const listed = new Set(assets.files.map(file => file.path));
  const withoutFile = assets.open.filter(asset => !listed.has(asset.path)).map(({path}) => ({path, file: 'no file'}));
  const openFirst = (a, b) => open.has(b.path) - open.has(a.path);
  const matching = matchingAssets([...withoutFile, ...assets.files], address.assetFilter).sort(openFirst);
  if (assets.offset >= matching.length) assets.offset = 0;
  const lines = matching.slice(assets.offset, assets.offset + pageSize).map(file => assetLine(file, open.get(file.path)));
  reconcile($('asset-list'), lines.length
    ? [pager('assets', {offset: assets.offset, total: matching.length}, 0, turnAssetsTo), ...lines]
    : [notice(assets.files.length ? 'No asset matches.' : 'The store has no assets.')]);
}

function assetLine(file, state) {
  if (file.problem) return item('problem ' + file.path, file, () => h('.asset-problem.bad', null, file.problem));
  const marks = [state && 'open', state?.unsaved && 'unsaved'].filter(Boolean);
  return item(file.path, [file, marks], () => h('.node', {depth: 0.6},
    h('button.plain.label', {title: file.file, onclick: () => openAsset(file.path)},
      h('span.clip', null, file.path), tags(marks), h('span.clip.dim', null, file.class)),
    file.objects > 0 && h('span.count', null, counted(file.objects, 'object'))));
}

// openAsset loads an asset and shows an object of it, such as /Props/Chest.Lock.
function openAsset(path) {
  const onReply = ({id}) => {
    tree.open[id] ??= 0;
    reveal(id, {search: ''});
  };
  return change('open', () => ({path}), {onReply});
}

function assetBar(asset) {
  const button = (id, label, title, onclick) => h('button.small', {id, title, onclick}, label);
  return item('asset', asset, () => h('.bar', null,
    h('.line', null, h('span.dim', null, 'In the asset'), h('b.clip', null, asset.path), asset.unsaved && tags(['unsaved']),
      h('.buttons', null,
        button('save', 'Save', 'Write it to its file (Ctrl+S)', () => saveAsset(asset)),
        button('reload', 'Reload', 'Read its file again', () => reloadAsset(asset)),
        asset.open && button('close', 'Close', 'Let the collector free it, once nothing else holds it', () => closeAsset(asset)))),
    asset.report && h('pre', {className: asset.lossy ? 'bad' : 'dim'}, asset.report)));
}

async function saveAsset({id, path, lossy}) {
  if (lossy && !await confirmLoss(`The file of ${path} has values that today's classes have no place for. Saving drops them.`, 'Save')) return;
  let hasChanged = false;
  await change('save', () => ({id}), {onFailure: error => hasChanged = error.status === 409});
  if (hasChanged && await confirmLoss(`Another program has changed the file of ${path}. Overwriting it loses that change.`, 'Overwrite')) {
    await change('save', () => ({id, overwrite: true}));
  }
}

// mayDrop asks if an asset has unsaved changes. It waits for those on their way.
async function mayDrop({id, path}, consequence, verb) {
  await lastChange;
  await refreshDetails();
  const latest = details.object?.asset;
  const isClean = latest?.id === id && !latest.unsaved;
  return isClean || confirmLoss(`${path} has unsaved changes. ${consequence}`, verb);
}

async function reloadAsset(asset) {
  if (await mayDrop(asset, 'Reloading drops them.', 'Reload')) await change('reload', () => ({id: asset.id}));
}

async function closeAsset(asset) {
  if (await mayDrop(asset, 'Once it is closed, they go when the collector frees it.', 'Close')) await change('close', () => ({id: asset.id}));
}
