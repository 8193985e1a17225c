// What the panels share, and the loop that keeps them fresh. The page's scripts
// are joined into one module, which ends by calling start.

const pageSize = 50; // as in tree.go
const state = {
  view: 'objects',
  selected: 0,
  openObjects: {}, // each open object's offset; 0 stands for the heap
  openPaths: {},   // likewise for the selected object's properties
  searchOffset: 0,
  className: '',
};

const $ = id => document.getElementById(id);
const grouped = n => n.toLocaleString('en');
const counted = (n, noun) => `${grouped(n)} ${noun}${n === 1 ? '' : 's'}`;

// h makes an element. Strings become text nodes, so nothing is ever read as markup.
function h(spec, properties, ...children) {
  const [tag, ...classes] = spec.split('.');
  const element = document.createElement(tag || 'div');
  const {depth, ...rest} = properties ?? {};
  element.classList.add(...classes);
  if (depth) element.style.setProperty('--depth', depth);
  element.append(...children.flat().filter(Boolean));
  return Object.assign(element, rest);
}

const tags = names => (names ?? []).map(name => h('span.tag', null, name));

function objectLink(object) {
  if (!object.id) return h('span.clip.dim', null, object.name);
  return h('button.plain.link', {title: `${object.name}, a ${object.class}`, onclick: () => select(object.id, true)}, object.name);
}

function twist(can, open, toggle) {
  if (!can) return h('span.twist');
  return h('button.plain.twist', {ariaExpanded: String(open), ariaLabel: open ? 'Close' : 'Open', onclick: toggle});
}

// reconcile makes parent show items, each {key, data, build}. It rebuilds only
// those whose data changed, and none that the user is editing or pressing.
function reconcile(parent, items) {
  const old = new Map([...parent.children].map(element => [element.key, element]));
  const controls = element => [...element.querySelectorAll('button, input, select')];
  let refocus;
  const next = items.map(({key, data, build}) => {
    const kept = old.get(key), version = JSON.stringify(data ?? null);
    if (kept && (kept.version === version || kept.editing || kept.matches(':active'))) return kept;
    const element = Object.assign(build(), {key, version});
    if (kept?.contains(document.activeElement)) refocus = controls(element)[controls(kept).indexOf(document.activeElement)];
    return element;
  });
  const staying = new Set(next);
  for (const element of old.values()) if (!staying.has(element)) element.remove();
  next.forEach((element, i) => parent.children[i] === element || parent.insertBefore(element, parent.children[i] ?? null));
  refocus?.focus();
  const row = refocus?.closest('.row');
  if (row) row.editing = false; // it was not the user who focused it
}

const notice = text => ({key: 'notice', data: text, build: () => h('.empty', null, text)});

// pager returns the item that turns a list's pages, in a list of none or one.
function pager(key, {offset = 0, total, more}, depth, turnTo, first = 1) {
  if (offset === 0 && total <= pageSize) return [];
  const step = (label, ariaLabel, to, disabled) => h('button.small', {ariaLabel, disabled, onclick: () => turnTo(to)}, label);
  const hold = event => event.target.parentNode.editing = event.type === 'input';
  const jump = event => {
    hold(event);
    if (/^\d{1,9}$/.test(event.target.value.trim())) turnTo(Number(event.target.value));
  };
  return [{key: 'pager ' + key, data: [offset, total, more], build: () => h('.pager', {depth},
    step('‹', 'Previous page', Math.max(offset - pageSize, 0), offset === 0),
    step('›', 'Next page', offset + pageSize, offset + pageSize >= total),
    `${grouped(offset + first)}–${grouped(Math.min(offset + pageSize, total) - 1 + first)} of ${grouped(total)}${more ? '+' : ''}`,
    total > 4 * pageSize && h('input', {type: 'text', placeholder: 'skip to', ariaLabel: 'Skip to', onchange: jump, oninput: hold, onblur: hold}))}];
}

async function call(name, request = {}, signal) {
  const response = await fetch('?call=' + name, {method: 'POST', body: JSON.stringify(request), signal});
  if (!response.ok) throw Object.assign(new Error((await response.text()).trim()), {status: response.status});
  return response.json();
}

let errorTimer;
function showError(error) {
  Object.assign($('error'), {textContent: error.message.replace(/^(uobject|undo): /, ''), hidden: false});
  clearTimeout(errorTimer);
  errorTimer = setTimeout(() => $('error').hidden = true, 8000);
}

let changes = Promise.resolve(); // one at a time, so that they arrive in order
function change(name, request) {
  resetWhy();
  return changes = changes.then(() => call(name, request)).then(() => $('error').hidden = true, showError).then(refreshAll);
}

// live returns a function that runs load now, and then about once a second, or
// less often if it takes long. Each call cancels the load before it.
function live(load, wanted = () => true) {
  let controller, timer;
  return async function refresh() {
    controller?.abort();
    clearTimeout(timer);
    const {signal} = controller = new AbortController(), began = performance.now();
    try {
      if (wanted() && !document.hidden) await load(signal);
    } catch (error) {
      if (error.status && error.status !== 503) showError(error); // the header tells of the rest
    }
    if (!signal.aborted) timer = setTimeout(refresh, Math.min(700 + 4 * (performance.now() - began), 5000));
  };
}

function refreshAll() {
  return Promise.all([refreshStatus(), refreshTree(), refreshDetails(), refreshClasses()]);
}

function showView(view) {
  state.view = view;
  for (const name of ['objects', 'classes']) {
    $(name).hidden = name !== view;
    $('show-' + name).ariaPressed = String(name === view);
  }
  refreshAll();
}

// select shows an object. The fragment holds it, so Back and reloading work.
function select(id, reveal) {
  if (location.hash !== '#' + id) history.pushState(null, '', '#' + id);
  showSelected(reveal);
}

function showSelected(reveal) {
  const id = /^#\d{1,16}$/.test(location.hash) ? Number(location.hash.slice(1)) : 0;
  if (id !== state.selected) state.openPaths = {};
  Object.assign(state, {selected: id, reveal});
  resetWhy();
  showView('objects');
}

function onKey(event) {
  const key = event.key.toLowerCase(), typing = event.target.matches('input[type=text], input[type=search]');
  if (typing || $('picker').open) return;
  if ((event.ctrlKey || event.metaKey) && (key === 'z' || key === 'y')) {
    $(key === 'y' || event.shiftKey ? 'redo' : 'undo').click();
  } else if (key === '/') {
    showView('objects');
    $('search').focus();
  } else {
    return;
  }
  event.preventDefault();
}

function start() {
  for (const name of ['undo', 'redo', 'forget', 'collect']) $(name).onclick = () => change(name);
  for (const view of ['objects', 'classes']) $('show-' + view).onclick = () => showView(view);
  for (const list of document.querySelectorAll('.list')) list.onkeydown = onListKey;
  $('search').oninput = () => searchFor($('search').value);
  $('trace').onclick = trace;
  $('error').onclick = () => $('error').hidden = true;
  $('picker-close').onclick = () => $('picker').close();
  document.onkeydown = onKey;
  document.onvisibilitychange = refreshAll;
  window.onpopstate = () => showSelected(true);
  showSelected(true);
}
