// The tree of objects, the search, and the picker for references.

const refreshTree = live(async signal => {
  const text = $('search').value.trim();
  if (text) {
    const found = await call('search', {text, offset: state.searchOffset}, signal);
    if (found.offset > 0 && found.offset >= found.total) return searchFor($('search').value);
    reconcile($('tree'), foundItems(found, node => select(node.id, true), offset => searchFor($('search').value, offset)));
    return;
  }
  const top = await call('tree', {open: state.openObjects, selected: state.selected}, signal);
  if (top.offset > 0 && top.offset >= top.total) return openObject(0, 0); // the list has shrunk
  reconcile($('tree'), top.total ? treeItems(0, top, 0) : [notice('The heap is empty.')]);
  if (state.scroll) $('tree').querySelector('.selected')?.scrollIntoView({block: 'nearest'});
  state.scroll = false;
}, () => state.view === 'objects');

function searchFor(text, offset = 0) {
  $('search').value = text;
  state.searchOffset = offset;
  state.scroll = true;
  refreshTree();
}

// openObject opens an object at a page, or closes it if there is no offset.
function openObject(id, offset) {
  if (offset === undefined) delete state.openObjects[id];
  else state.openObjects[id] = offset;
  refreshTree();
}

function revealIn(outers) {
  for (const outer of outers) state.openObjects[outer.id] ??= 0;
  state.scroll = true;
  refreshTree();
}

function treeItems(outer, listing, depth) {
  const items = (listing.nodes ?? []).flatMap(node => {
    const {total, more} = node.inner, open = node.id in state.openObjects, selected = node.id === state.selected;
    const toggle = () => openObject(node.id, open ? undefined : 0);
    const item = {key: node.id, data: [node.name, total, open, selected, depth], build: () =>
      h(selected ? '.node.selected' : '.node', {depth}, twist(total > 0, open, toggle),
        nodeLabel(node.name, node.class, {onclick: () => select(node.id), ondblclick: toggle}),
        total > 0 && h('span.count', null, grouped(total) + (more ? '+' : '')))};
    return open ? [item, ...treeItems(node.id, node.inner, depth + 1)] : [item];
  });
  return [...pager(outer, listing, depth, offset => openObject(outer, offset)), ...items];
}

function nodeLabel(name, note, handlers) {
  return h('button.plain.label', {title: `${name}  ${note}`, ...handlers}, h('span.clip', null, name), h('span.clip.dim', null, note));
}

function foundItems(found, choose, turnTo) {
  if (!found.total) return [notice('No object matches.')];
  return [...pager('found', found, 0, turnTo), ...(found.nodes ?? []).map(node => {
    const selected = node.id === state.selected;
    return {key: 'found ' + node.id, data: [node, selected], build: () => h(selected ? '.node.selected' : '.node', {depth: 0.6},
      nodeLabel(node.name, node.class + (node.in ? ' in ' + node.in : ''), {onclick: () => choose(node)}))};
  })];
}

function onListKey(event) {
  const labels = [...event.currentTarget.querySelectorAll('.label')], at = labels.indexOf(event.target);
  if (at < 0 || !event.key.startsWith('Arrow') || event.altKey) return;
  event.preventDefault();
  if (event.key === 'ArrowLeft' || event.key === 'ArrowRight') {
    event.target.parentNode.querySelector(`[aria-expanded=${event.key === 'ArrowLeft'}]`)?.click();
    return;
  }
  const next = labels[at + (event.key === 'ArrowDown' ? 1 : -1)];
  next?.focus();
  if (!$('picker').open) next?.click();
}

// pick lets the user choose among the objects that a reference can hold.
function pick(id, row) {
  let controller;
  const choose = node => {
    $('picker').close();
    change('edit', {id, path: row.path, action: 'link', target: node.id});
  };
  const load = async offset => {
    controller?.abort();
    const {signal} = controller = new AbortController();
    try {
      const found = await call('search', {text: $('picker-search').value, offset, for: {id, path: row.path}}, signal);
      if (offset > 0 && offset >= found.total) return load(0);
      reconcile($('picker-list'), foundItems(found, choose, load));
    } catch (error) {
      if (!signal.aborted) reconcile($('picker-list'), [notice(error.message)]);
    }
  };
  $('picker-title').textContent = `${row.path}: ${row.type}`;
  Object.assign($('picker-search'), {value: '', oninput: () => load(0)});
  $('picker').onclose = () => controller.abort();
  $('picker-list').replaceChildren();
  $('picker').showModal();
  load(0);
}
