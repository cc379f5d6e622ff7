'use strict';
// The pages are complete without this script. It adds the search, sorting, folding, keys and the
// choice of theme; and in a report that is one file, it unpacks the pages.
// Names come from the user's tree, so they reach a page only as textContent.

/**
 * A source: its path, missed lines, lines, first miss, whether it has a page, and the stem of that
 * page's name if it is not the path.
 * @typedef {[string, number, number, number, number, string?]} Source
 */

const MOST_RESULTS = 100;

/** Holds the current page if the report is one file; otherwise null. */
const frame = document.getElementById('page');
const frontPage = frame?.innerHTML ?? '';
const frontTitle = document.title;
let framedPage = 'index.html';

const scriptUrl = /** @type {HTMLScriptElement} */ (document.currentScript).src;

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement[]}
 */
function all(selector, within = document) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (within.querySelectorAll(selector))];
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// The search

/** @type {Promise<Source[] | undefined> | undefined} */
let sources;

/** @returns {Promise<Source[] | undefined>} nothing, if the list cannot be loaded */
function loadSources() {
  sources ??= new Promise(resolve => {
    const loaded = () => resolve(Reflect.get(window, 'covfoldSources'));
    if (frame) return loaded();
    const src = new URL('covfold.paths.js', scriptUrl).href;
    document.head.append(make('script', { src, onload: loaded, onerror: loaded }));
  });
  return sources;
}

/**
 * The link to a line of a source, or to its first miss; or to its directory, if it has no page.
 * @param {Source} source
 * @param {string} [line]
 * @returns {string}
 */
function linkTo([path, , , firstMiss, hasPage, stem = path], line) {
  const extension = document.documentElement.dataset.extension ?? 'html';
  const name = hasPage ? `${stem}.gcov` : stem.replace(/[^/]*$/, 'index');
  const page = `${name}.${extension}`.split('/').map(encodeURIComponent).join('/');
  const anchor = hasPage && (line ?? firstMiss) ? `${frame ? ':' : '#'}L${line ?? firstMiss}` : '';
  return frame ? `#${page}${anchor}` : new URL(page + anchor, scriptUrl).href;
}

/**
 * The sources whose paths have every word, or are the end of the query. Those with that very name
 * come first, then those whose name begins with the last word, then those that have it in their
 * name; among equals, those that miss most lines.
 * @param {Source[]} list
 * @param {string} query
 * @returns {Source[]}
 */
function search(list, query) {
  const whole = query.trim().toLowerCase().replace(/^(\.\.?\/)+/, '');
  const words = whole.split(/\s+/).filter(Boolean);
  const last = words.at(-1) ?? '';
  /** @type {Source[][]} */
  const ranks = [[], [], [], [], []];
  for (const source of list) {
    const path = source[0].toLowerCase();
    const place = path.slice(path.lastIndexOf('/') + 1).indexOf(last);
    if (path === whole || (whole[0] === '/' && whole.endsWith(`/${path}`))) ranks[0].push(source);
    else if (path.endsWith(`/${whole}`) || whole.endsWith(`/${path}`)) ranks[1].push(source);
    else if (words.every(word => path.includes(word))) ranks[place === 0 ? 2 : place > 0 ? 3 : 4].push(source);
  }
  return ranks.flatMap((rank, i) => rank.sort((a, b) => i ? b[1] - a[1] : b[0].length - a[0].length));
}

/** @param {HTMLElement} header */
function addSearch(header) {
  const input = make('input', {
    id: 'search', placeholder: 'Find a file  ( / )', ariaLabel: 'Find a file', role: 'combobox',
    autocomplete: 'off', spellcheck: false, ariaExpanded: 'false',
  });
  const results = make('div', { id: 'results', role: 'listbox', hidden: true, tabIndex: -1 });
  let chosen = 0;

  /** @param {number} index */
  function choose(index) {
    const links = all('a', results);
    chosen = Math.max(0, Math.min(index, links.length - 1));
    links.forEach((link, i) => link.ariaSelected = String(i === chosen));
    input.setAttribute('aria-activedescendant', `result-${chosen}`);
    if (links[chosen]) results.scrollTop = links[chosen].offsetTop - results.clientHeight / 2;
  }

  async function update() {
    const list = await loadSources();
    const [, query, line] = /^(.*?)(?::(\d+)(?::\d+)?:?)?\s*$/s.exec(input.value) ?? [];
    const found = search(list ?? [], query);
    results.replaceChildren(...found.slice(0, MOST_RESULTS).map((source, i) => {
      const [missed, lines] = [source[1], source[2]].map(number => number.toLocaleString('en'));
      return make('a', { href: linkTo(source, line), id: `result-${i}`, role: 'option', tabIndex: -1 },
        make('span', {}, source[0]), make('small', {}, `${missed} of ${lines} lines missed`));
    }));
    const more = found.length - MOST_RESULTS;
    if (!list) results.append(make('small', {}, 'The list of paths, covfold.paths.js, cannot be loaded.'));
    else if (!found.length) results.append(make('small', {}, 'No path matches.'));
    else if (more > 0) results.append(make('small', {}, `and ${more.toLocaleString('en')} more`));
    results.hidden = document.activeElement !== input;
    input.ariaExpanded = String(!results.hidden);
    choose(0);
  }

  input.setAttribute('aria-controls', 'results');
  input.oninput = input.onfocus = update;
  input.onblur = () => {
    results.hidden = true;
    input.ariaExpanded = 'false';
  };
  results.onmousedown = event => event.preventDefault(); // the input keeps the focus
  results.onclick = () => input.blur();
  input.onkeydown = event => {
    if (event.key === 'ArrowDown') choose(chosen + 1);
    else if (event.key === 'ArrowUp') choose(chosen - 1);
    else if (event.key === 'Enter') loadSources().then(() => all('a', results)[chosen]?.click());
    else if (event.key === 'Escape') input.blur();
    else return;
    event.preventDefault();
  };
  header.append(input, results);
}

/**
 * Keeps something with the page's place in the browser's history, for the way back.
 * @param {string} key
 * @param {unknown} value
 */
function remember(key, value) {
  history.replaceState({ ...history.state, [key]: value }, '');
}

// Tables

/** @typedef {{row: HTMLTableRowElement, children: RowTree[]}} RowTree */

/**
 * @param {HTMLTableSectionElement} body
 * @returns {RowTree[]}
 */
function treesOf(body) {
  /** @type {RowTree[][]} */
  const levels = [[]];
  for (const row of body.rows) {
    const level = Number(row.dataset.level ?? 0);
    levels[level].push({ row, children: levels[level + 1] = [] });
  }
  return levels[0];
}

/**
 * @param {RowTree[]} trees
 * @param {boolean} hidden
 */
function showRows(trees, hidden) {
  for (const { row, children } of trees) {
    row.hidden = hidden;
    showRows(children, hidden || row.querySelector('.fold')?.ariaExpanded === 'false');
  }
}

/**
 * A rate is rounded, so its value comes from the next cell: "hit/found", or "−missed/found".
 * @param {HTMLTableCellElement} cell
 * @returns {number}
 */
function figureOf(cell) {
  const text = cell.textContent ?? '';
  const ratio = cell.nextElementSibling?.matches('.of') ? cell.nextElementSibling.textContent ?? '' : '';
  if (!ratio || parseFloat(text) === 100) return parseFloat(text.replaceAll(',', ''));
  const [part, found] = ratio.replace(/[−,]/g, '').split('/').map(Number);
  return 100 * (ratio[0] === '−' ? found - part : part) / found;
}

/**
 * Sorts the rows of each directory among themselves. A row without a figure comes last.
 * @param {RowTree[]} trees
 * @param {number} column
 * @param {number} direction 1 or -1
 * @returns {HTMLTableRowElement[]}
 */
function sortedRows(trees, column, direction) {
  const { compare } = new Intl.Collator('en', { numeric: true });
  const keyed = trees.map(tree => {
    const cell = tree.row.cells[column];
    return { tree, text: cell.textContent ?? '', number: figureOf(cell) };
  });
  keyed.sort((a, b) => column === 0 ? direction * compare(a.text, b.text) :
    Number(isNaN(a.number)) - Number(isNaN(b.number)) || direction * (a.number - b.number) || 0);
  return keyed.flatMap(({ tree: { row, children } }) =>
    children.length ? [row, ...sortedRows(children, column, direction)] : row);
}

/**
 * @param {HTMLTableElement} table
 * @param {number} number among those of the page
 */
function addSortingAndFolding(table, number) {
  const body = table.tBodies[0];
  const trees = treesOf(body);

  for (const head of table.querySelectorAll('th')) {
    // The first click puts the worst first: the largest number, or the lowest rate.
    const isRate = head.nextElementSibling?.classList.contains('of');
    const first = head.cellIndex === 0 || isRate || /^(Line|Number)$/.test(head.textContent ?? '') ? 'ascending' : 'descending';
    head.replaceChildren(make('button', { title: 'Sort' }, ...head.childNodes));
    head.onclick = () => sortBy(head, !head.ariaSort ? first : head.ariaSort === 'ascending' ? 'descending' : 'ascending');
    const [column, order] = history.state?.[`sort${number}`] ?? [];
    if (column === head.cellIndex) sortBy(head, order);
  }

  /**
   * @param {HTMLTableCellElement} head
   * @param {string} order
   */
  function sortBy(head, order) {
    all('th', table).forEach(each => each.ariaSort = each === head ? order : null);
    const rows = sortedRows(trees, head.cellIndex, order === 'ascending' ? 1 : -1);
    body.replaceChildren();
    rows.forEach(row => body.append(row));
    remember(`sort${number}`, [head.cellIndex, order]);
  }

  /** @param {RowTree} tree */
  function addFold({ row, children }) {
    if (!children.length) return;
    const button = make('button', { className: 'fold', ariaLabel: 'Fold', ariaExpanded: 'true' });
    button.onclick = () => {
      button.ariaExpanded = String(button.ariaExpanded === 'false');
      showRows(trees, false);
    };
    row.cells[0].prepend(button);
    children.forEach(addFold);
  }
  trees.forEach(addFold);
}

// Listings

/**
 * Marks a line, or none, and says which miss it is. The line's number stays in view.
 * @param {HTMLElement | null} line
 * @param {boolean} scrolls
 */
function showLine(line, scrolls) {
  all('.here').forEach(each => each.classList.remove('here'));
  all('[popover]:popover-open').forEach(each => each.hidePopover());
  line?.classList.add('here');
  if (line && scrolls) {
    line.scrollIntoView();
    line.closest('.code')?.scrollTo(0, 0);
  }
  for (const counter of all('header output')) {
    const lines = misses();
    const place = line ? lines.indexOf(line) : -1;
    counter.textContent = place >= 0 ? `${place + 1} of ${lines.length}` : `${lines.length} miss${lines.length > 1 ? 'es' : ''}`;
  }
}

/**
 * The same, and puts it in the address.
 * @param {HTMLElement} line
 */
function mark(line) {
  location.replace(frame ? `#${framedPage}:${line.id}` : `#${line.id}`);
  showLine(line, true);
}

/**
 * The first line of each run of missed lines and of each uncalled function, and each line with a
 * missed branch.
 * @returns {HTMLElement[]}
 */
function misses() {
  const uncalled = new Set(all('.functions tr.m a').map(link => `L${link.textContent}`));
  const counted = all('.code li[id]:is(.h, .p, .m)');
  return counted.filter((line, i) => line.matches('.p') ||
    (line.matches('.m') && (uncalled.has(line.id) || !counted[i - 1]?.matches('.m'))));
}

/**
 * Goes on from the marked line; or from what is in view, if the reader has scrolled away from that.
 * @param {number} direction 1 or -1
 */
function goToMiss(direction) {
  const top = all('header')[0].getBoundingClientRect().bottom;
  const [current] = all('.here');
  const place = current?.getBoundingClientRect();
  const lines = direction > 0 ? misses() : misses().reverse();
  const side = direction > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  /** @type {(line: HTMLElement) => boolean} */
  const isAhead = place && place.bottom > top && place.top < innerHeight ?
    line => Boolean(current.compareDocumentPosition(line) & side) :
    line => line.getBoundingClientRect().top >= top === direction > 0;
  const next = lines.find(isAhead) ?? lines[0];
  if (next) mark(next);
}

/**
 * A large set of tests has only their numbers, in ranges like "1-5 9". This puts in their names.
 * @param {HTMLElement} set
 */
async function nameTests(set) {
  const numbers = set.querySelector('p span');
  if (!numbers) return;
  await loadSources();
  /** @type {string[]} */
  const names = Reflect.get(window, 'covfoldTests') ?? [];
  if (!names.length) return;
  const list = make('ul', {});
  for (const range of (numbers.textContent ?? '').trim().split(' ')) {
    const [first, last = first] = range.split('-').map(Number);
    names.slice(first - 1, last).forEach(name => list.append(make('li', {}, name)));
  }
  set.replaceChildren(set.children[0], list);
}

/** @param {HTMLElement} header */
function addListingControls(header) {
  if (!document.querySelector('main > .code')) return;
  for (const set of all('[popover]')) set.addEventListener('toggle', () => nameTests(set));
  if (document.querySelector('.code li:is(.m, .p)')) {
    header.append(
      make('button', { onclick: () => goToMiss(-1) }, make('kbd', {}, 'p'), ' Previous'),
      make('output', {}),
      make('button', { onclick: () => goToMiss(1) }, make('kbd', {}, 'n'), ' Next miss'));
  }
  for (const code of all('.code')) {
    code.onclick = ({ target, offsetX }) => { // a line's number lies to the left of it
      if (target instanceof HTMLLIElement && target.id && offsetX < 0) mark(target);
    };
  }
  for (const map of all('.map')) {
    map.onclick = event => {
      const lines = all('.code li');
      const { top, height } = map.getBoundingClientRect();
      lines[Math.floor((event.clientY - top) / height * lines.length)]?.scrollIntoView();
    };
  }
}

// The theme

/**
 * Applies and stores a theme; or without one, applies the stored one.
 * @param {string} [theme]
 */
function useTheme(theme) {
  try {
    if (theme) localStorage.setItem('covfold-theme', theme);
    theme ??= localStorage.getItem('covfold-theme') ?? undefined;
  } catch {
    // A sandboxed page has no storage, and the choice lasts only for this page.
  }
  if (theme) document.documentElement.dataset.theme = theme;
}

function switchTheme() {
  const usual = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  useTheme((document.documentElement.dataset.theme ?? usual) === 'dark' ? 'light' : 'dark');
}

// Pages

/** On a narrow screen, a long name breaks after a slash, a dot or the like. */
function addBreaks() {
  if (innerWidth > 720) return;
  for (const name of all('.tree td:first-child, .tree td:first-child a, .functions td:first-child, .tests td:first-child, h1, h3 a')) {
    for (const node of [...name.childNodes].filter(each => each instanceof Text))
      node.replaceWith(...node.data.split(/(?<=[/_.-]|::)/).flatMap(part => [part, make('wbr', {})]));
  }
}

function enhancePage() {
  const [header] = all('header');
  addListingControls(header);
  addSearch(header);
  header.append(make('button', { onclick: switchTheme, ariaLabel: 'Light or dark', title: 'Light or dark' }, '◐'));
  document.querySelectorAll('table').forEach((table, i) => table.tHead && addSortingAndFolding(table, i));
  addBreaks();
  const measure = () => document.documentElement.style.setProperty('--header', `${header.offsetHeight}px`);
  new ResizeObserver(() => header.isConnected && measure()).observe(header);
}

/**
 * @param {string} name
 * @returns {Promise<string>} the page's markup
 */
async function unpack(name) {
  const packed = all('script[data-page]').find(each => decodeURIComponent(each.dataset.page ?? '') === name);
  if (name === 'index.html') return frontPage;
  if (!packed) {
    return '<header><nav><a href=#index.html>Front page</a><h1>No such page</h1></nav></header>' +
      make('main', {}, make('p', { className: 'banner' }, `This report has no page ${name}.`)).outerHTML;
  }
  const bytes = Uint8Array.from(atob(packed.textContent ?? ''), c => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).text();
}

/**
 * In one file, an address is #PAGE, #PAGE:ANCHOR, or #ANCHOR for the page that is shown.
 * @param {HTMLElement} container
 */
async function followAddress(container) {
  const address = location.hash;
  if (/^#L\d+$/.test(address)) return location.replace(`#${framedPage}:${address.slice(1)}`);
  const [page, anchor] = (address.slice(1) || 'index.html').split(':');
  if (page !== framedPage) {
    const markup = await unpack(decodeURIComponent(page));
    if (location.hash !== address) return;
    container.innerHTML = markup;
    framedPage = page;
    document.title = markup === frontPage ? frontTitle : `${all('h1')[0].textContent} · ${frontTitle}`;
    enhancePage();
    scrollTo(0, history.state?.scroll ?? 0);
  }
  showLine(anchor ? document.getElementById(anchor) : null, history.state?.scroll === undefined);
}

/** @param {Event} [event] */
function followAnchor(event) {
  if (/^#\d+$/.test(location.hash)) location.replace(`#L${location.hash.slice(1)}`); // genhtml 1's
  const line = document.getElementById(location.hash.slice(1));
  showLine(line, Boolean(event));
  line?.closest('.code')?.scrollTo(0, 0);
  if (!event && history.state?.scroll !== undefined) scrollTo(0, history.state.scroll);
}

addEventListener('click', ({ target }) => {
  if (target instanceof Element && target.closest('a[href]')) remember('scroll', scrollY);
}, true);

addEventListener('keydown', event => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.activeElement?.id === 'search') return;
  if (event.key === '/') document.getElementById('search')?.focus();
  else if (event.key === 'n' || event.key === 'j') goToMiss(1);
  else if (event.key === 'p' || event.key === 'k') goToMiss(-1);
  else if (event.key === 'u') all('header nav a').at(-1)?.click();
  else if (event.key === 'b') all('.here summary')[0]?.click();
  else if (event.key === 't') all('.here button')[0]?.click();
  else return;
  event.preventDefault();
});

const follow = frame ? () => followAddress(frame) : followAnchor;
addEventListener('hashchange', follow);
if (frame) history.scrollRestoration = 'manual';
useTheme();
enhancePage();
follow();
