// The page's scripts are joined into one module, which ends by calling start.

function start() {
  for (const view of views) $('show-' + view).onclick = () => go({view});
  $('undo').onclick = () => takeNamedStep('undo');
  $('redo').onclick = () => takeNamedStep('redo');
  $('forget').onclick = clearHistory;
  $('collect').onclick = () => change('collect');
  $('trace').onclick = trace;
  $('error').onclick = hideError;
  $('picker-close').onclick = () => $('picker').close();
  $('question-yes').onclick = () => $('question').close('yes');
  $('question-no').onclick = () => $('question').close();
  linkSearch($('search'), $('tree'), searchFor);
  linkSearch($('picker-search'), $('picker-list'), () => picker.load(0));
  linkSearch($('class-filter'), $('class-tree'), classFilter => arrangeClasses({classFilter}));
  linkSearch($('asset-filter'), $('asset-list'), filterAssets);
  $('rescan').onclick = scanAssets;
  $('class-order').onchange = () => arrangeClasses({classOrder: $('class-order').value});
  document.onkeydown = onKey;
  document.onmousedown = storeOnClickElsewhere;
  document.onvisibilitychange = refreshAll;
  window.onpopstate = arrive;
  resetWhy();
  arrive();
}

function arrive() {
  tree.mustReveal = true;
  showAddress();
}

function onKey(event) {
  if (document.querySelector('dialog[open]')) return;
  const {target} = event;
  const key = event.key.toLowerCase();
  const inBox = target.matches('input[type=text], input[type=search]');
  const hasDraft = inBox && (target.editor ? target.editor.hasDraft : target.value !== '');
  const isUndoKey = (event.ctrlKey || event.metaKey) && (key === 'z' || key === 'y');
  if (isUndoKey && !hasDraft) {
    event.preventDefault();
    takeNextStep(key === 'y' || event.shiftKey ? 'redo' : 'undo');
  } else if ((event.ctrlKey || event.metaKey) && key === 's' && $('save')?.checkVisibility() && !$('details').inert) {
    event.preventDefault();
    if (target.editor?.hasDraft) target.editor.store();
    $('save').click();
  } else if (key === '/' && !inBox) {
    event.preventDefault();
    go({view: 'objects'});
    $('search').focus();
  }
}
