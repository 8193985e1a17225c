// Making elements, and keeping them in step with what the game says.

const pageSize = 50; // as in tree.go

const $ = id => document.getElementById(id);
const grouped = n => n.toLocaleString('en');
const counted = (n, noun) => `${grouped(n)} ${noun}${n === 1 ? '' : 's'}`;

// h makes an element. Strings become text nodes, so nothing is ever read as markup.
function h(spec, properties, ...children) {
  const [tag, ...classes] = spec.split('.');
  const element = document.createElement(tag || 'div');
  const {depth, data, ...rest} = properties ?? {};
  element.classList.add(...classes);
  if (depth) element.style.setProperty('--depth', depth);
  Object.assign(element.dataset, data);
  element.append(...children.flat().filter(Boolean));
  return Object.assign(element, rest);
}

const tags = names => (names ?? []).map(name => h('span.tag', null, name));

// once ignores the second click of a double click: by then another button may be under the pointer.
const once = act => event => {
  if (event.detail <= 1) act();
};

function objectLink(object) {
  if (!object.id) return h('span.clip.dim', null, object.name);
  return h('button.plain.link', {title: `${object.name}, a ${object.class}`, onclick: () => reveal(object.id)}, object.name);
}

function twist(can, open, toggle) {
  if (!can) return h('span.twist');
  return h('button.plain.twist', {ariaExpanded: String(open), ariaLabel: open ? 'Close' : 'Open', onclick: toggle});
}

// An item describes an element for reconcile, which builds it again when its data
// changes, and calls update on it every time.
const item = (key, data, build, update) => ({key, data, build, update});

// A group is an item that stays while the items inside it change.
const group = (key, spec, properties, items) => item(key, null, () => h(spec, properties), element => reconcile(element, items));

const notice = text => item('notice', text, () => h('.empty', null, text));

// reconcile makes parent show the items, leaving out any that is false. It keeps
// the focus, and replaces no element while it is being pressed.
function reconcile(parent, items) {
  const old = new Map([...parent.children].map(element => [element.key, element]));
  let focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const next = items.filter(Boolean).map(({key, data, build, update}) => {
    const version = JSON.stringify(data ?? null);
    const kept = old.get(key);
    const stays = kept && (kept.version === version || kept.matches(':active'));
    const element = stays ? kept : Object.assign(build(), {key, version});
    update?.(element);
    if (!stays && kept?.contains(focused)) focused = controlsOf(element)[controlsOf(kept).indexOf(focused)];
    return element;
  });
  const staying = new Set(next);
  for (const element of [...parent.children]) {
    if (!staying.has(element)) element.remove();
  }
  next.forEach((element, i) => {
    if (parent.children[i] !== element) parent.insertBefore(element, parent.children[i] ?? null);
  });
  if (focused?.isConnected && focused !== document.activeElement) focused.focus();
}

function controlsOf(element) {
  return [element, ...element.querySelectorAll('*')].filter(e => e.matches('button, input, select'));
}

// pager returns the item that turns a list's pages, if it has several. The list is numbered from first.
function pager(key, {offset = 0, total, more}, depth, turnTo, first = 1) {
  if (offset === 0 && total <= pageSize) return null;
  const step = (label, ariaLabel, to, disabled) =>
    item(label, [to, disabled], () => h('button.small', {ariaLabel, disabled, onclick: () => turnTo(to)}, label));
  const last = Math.min(offset + pageSize, total) - 1;
  const range = `${grouped(offset + first)}–${grouped(last + first)} of ${grouped(total)}${more ? '+' : ''}`;
  const skip = event => {
    if (event.key !== 'Enter') return;
    const digits = event.target.value.replace(/[\s,_']/g, '');
    if (!/^\d{1,9}$/.test(digits)) return showError(new Error('Skip to: want a whole number'));
    const wanted = Math.max(Number(digits) - first, 0);
    turnTo(more ? wanted : Math.min(wanted, total - 1));
  };
  return group('pager ' + key, '.pager', {depth}, [
    step('‹', 'Previous page', Math.max(offset - pageSize, 0), offset === 0),
    step('›', 'Next page', offset + pageSize, offset + pageSize >= total),
    item('range', range, () => h('span', null, range)),
    total > 4 * pageSize &&
      item('skip', null, () => h('input', {type: 'text', placeholder: 'skip to', ariaLabel: 'Skip to'}), box => box.onkeydown = skip),
  ]);
}

let errorTimer;

function showError(error) {
  Object.assign($('error'), {textContent: error.message, hidden: false});
  clearTimeout(errorTimer);
  errorTimer = setTimeout(hideError, 8000);
}

function hideError() {
  $('error').hidden = true;
}

// confirmLoss asks before something that no undo takes back.
function confirmLoss(question, verb) {
  $('question-text').textContent = question;
  $('question-yes').textContent = verb;
  $('question').returnValue = '';
  $('question').showModal();
  return new Promise(resolve => $('question').onclose = () => resolve($('question').returnValue === 'yes'));
}
