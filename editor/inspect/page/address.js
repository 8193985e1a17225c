// What the page shows is in its address, so that Back and reloading work:
// #123&view=classes, where 123 is the selected object.

const views = ['objects', 'assets', 'classes'];
const addressDefaults = {view: 'objects', search: '', assetFilter: '', class: '', classFilter: '', classOrder: 'tree'};
const address = {selected: 0, ...addressDefaults};

function readAddress() {
  const [, id = 0] = location.hash.match(/^#(\d{1,16})(&|$)/) ?? [];
  const fields = new URLSearchParams(location.hash.slice(1));
  const read = {selected: Number(id)};
  for (const [name, fallback] of Object.entries(addressDefaults)) read[name] = fields.get(name) ?? fallback;
  if (!views.includes(read.view)) read.view = 'objects';
  return read;
}

function fragmentOf({selected, ...fields}) {
  const chosen = Object.entries(fields).filter(([name, value]) => value !== addressDefaults[name]);
  return `#${selected}${chosen.length ? '&' + new URLSearchParams(chosen) : ''}`;
}

// go shows another place, from which Back returns.
function go(changes) {
  const fragment = fragmentOf({...address, ...changes});
  if (fragment !== location.hash) history.pushState(null, '', fragment);
  showAddress();
}

// amend changes the present place, as typing a search does.
function amend(changes) {
  Object.assign(address, changes);
  history.replaceState(null, '', fragmentOf(address));
}

// reveal selects an object, and opens the tree down to it.
function reveal(id, changes) {
  tree.mustReveal = true;
  go({view: 'objects', selected: id, ...changes});
}

function showAddress() {
  const before = {...address};
  document.activeElement.editor?.abandon();
  $('picker').close();
  Object.assign(address, readAddress());
  if (address.selected !== before.selected) leaveDetails();
  if (address.search !== before.search) tree.searchOffset = 0;
  $('search').value = address.search;
  $('asset-filter').value = address.assetFilter;
  $('class-filter').value = address.classFilter;
  $('class-order').value = address.classOrder;
  for (const view of views) {
    $(view).hidden = view !== address.view;
    $('show-' + view).ariaPressed = String(view === address.view);
  }
  if (address.view === 'assets' && before.view !== 'assets') scanAssets();
  drawAssets();
  drawClasses();
  refreshAll();
}
