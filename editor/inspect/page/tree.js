// The tree of objects, and the search.

const tree = {
  open: {}, // each open object's offset; 0 stands for the heap
  searchOffset: 0,
  mustReveal: false, // the selected object's outers are to be opened, once they are known
  mustScroll: false,
};

const refreshTree = live(async signal => {
  const text = address.search.trim();
  if (text) {
    const found = await call('search', {text, offset: tree.searchOffset}, {signal});
    if (found.offset > 0 && found.offset >= found.total) return turnSearchTo(0); // the list has shrunk
    return reconcile($('tree'), foundItems(found, node => reveal(node.id), turnSearchTo));
  }
  const top = await call('tree', {open: tree.open, selected: address.selected}, {signal});
  if (top.offset > 0 && top.offset >= top.total) return openObject(0, 0);
  reconcile($('tree'), top.total ? treeItems(0, top, 0) : [notice('The heap is empty.')]);
  if (tree.mustScroll) scrollToSelected($('tree'));
  tree.mustScroll = false;
}, () => address.view === 'objects');

function scrollToSelected(list) {
  list.querySelector('.selected')?.scrollIntoView({block: 'nearest'});
}

function searchFor(search) {
  amend({search});
  tree.mustScroll = true;
  return turnSearchTo(0);
}

function turnSearchTo(offset) {
  tree.searchOffset = offset;
  return refreshTree();
}

// openObject opens an object at a page, or closes it if there is no offset.
function openObject(id, offset) {
  if (offset === undefined) delete tree.open[id];
  else tree.open[id] = offset;
  refreshTree();
}

function openOuters(outers) {
  for (const outer of outers) tree.open[outer.id] ??= 0;
  Object.assign(tree, {mustReveal: false, mustScroll: true});
  refreshTree();
}

function treeItems(outer, listing, depth) {
  const items = (listing.nodes ?? []).flatMap(node => {
    const {total, more} = node.inner;
    const open = node.id in tree.open;
    const selected = node.id === address.selected;
    const toggle = () => openObject(node.id, open ? undefined : 0);
    const own = item(node.id, [node.name, node.class, total, open, selected, depth], () =>
      h(selected ? '.node.selected' : '.node', {depth}, twist(total > 0, open, toggle),
        nodeLabel(node.name, node.class, {onclick: () => go({selected: node.id}), ondblclick: toggle}),
        total > 0 && h('span.count', null, grouped(total) + (more ? '+' : ''))));
    return open ? [own, ...treeItems(node.id, node.inner, depth + 1)] : [own];
  });
  return [pager(outer, listing, depth, offset => openObject(outer, offset)), ...items];
}

function nodeLabel(name, note, handlers) {
  return h('button.plain.label', {title: `${name}  ${note}`, ...handlers}, h('span.clip', null, name), h('span.clip.dim', null, note));
}

function foundItems(found, choose, turnTo) {
  if (!found.total) return [notice('No object matches.')];
  const nodes = (found.nodes ?? []).map(node => {
    const selected = node.id === address.selected;
    const note = node.class + (node.in ? ' in ' + node.in : '');
    return item('found ' + node.id, [node, selected], () =>
      h(selected ? '.node.selected' : '.node', {depth: 0.6}, nodeLabel(node.name, note, {onclick: () => choose(node)})));
  });
  return [pager('found', found, 0, turnTo), ...nodes];
}
