'use strict';
// Names come from the user's tree, so they reach the page only as textContent or canvas text.

/**
 * Times are in microseconds. Only a unit has the figures from `own` on.
 * @typedef {{lane: number, step: string, start: number, wall: number, cpu: number, name: string,
 *   fate: string, own: number, bytes: number, functions: number, lines: number, steps: number[]}} Span
 * @typedef {[number, string, number, number, number, string, string, number, number, number, number,
 *   ...number[]]} PackedSpan
 * @typedef {[time: number, value: number]} Point
 * @typedef {{name: string, own: number, bytes: number, count: number, spans: Span[]}} Row
 * @typedef {{name: string, command: string, host: string, diagnosis: string, wall: number,
 *   lanes: number, facts: string[][], rate: Point[], memory: Point[], spans: PackedSpan[]}} Run
 * @typedef {CanvasRenderingContext2D} Pen
 */

/** @type {Record<string, [colour: string, label: string]>} */
const STEPS = {
  scan: ['#8e6bc9', 'scan'], survey: ['#8e6bc9', 'survey'], unit: ['#3572c6', 'read a unit'],
  spill: ['#e9a23b', 'spill'], forced_spill: ['#d9622b', 'spill for memory'],
  wait: ['#d1435b', 'wait for memory'], steal: ['#777777', 'steal'], reduce: ['#2fa37a', 'reduce'],
  compress: ['#b5599b', 'compress'], write: ['#36a9c9', 'write'], serial: ['#5b6575', 'coordinator alone'],
  death: ['#e00000', 'worker died'], phase: ['#9aa5b540', 'phase'],
};
const LEFT = 96, AXIS = 22, CHART = 84, GAP = 14, TABLE_ROWS = 12;
const LANES_TOP = AXIS + 2 * (CHART + GAP);

/** @param {string} id */
const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {Run[]} */
const runs = JSON.parse(byId('data').textContent);
const canvas = /** @type {HTMLCanvasElement} */ (byId('timeline'));
const selector = /** @type {HTMLSelectElement} */ (byId('run'));
let run = runs[0], laneHeight = 0, view = { from: 0, to: 1, width: 1 };
/** @type {Span[][]} */
let lanes = [];
/** @type {Span[]} those of the file that was clicked */
let marked = [];
/** @type {?{from: number, to: number}} */
let dragged = null;

/** @param {HTMLElement} parent @param {string} tag @param {string} [text] */
function add(parent, tag, text) {
  const child = parent.appendChild(document.createElement(tag));
  if (text !== undefined) child.textContent = text;
  return child;
}

/** @param {number} number */
const short = number => Number(number.toPrecision(3)).toLocaleString('en');
/** @param {number} us */
const timeText = us => us >= 1e6 ? `${short(us / 1e6)} s` : us >= 1e3 ? `${short(us / 1e3)} ms` : `${short(us)} \u00b5s`;
/** @param {number} bytes */
const sizeText = bytes => bytes >= 2 ** 20 ? `${short(bytes / 2 ** 20)} MB` : `${short(bytes / 1024)} kB`;
/** @param {string} name */
const colourOf = name => getComputedStyle(document.body).getPropertyValue(name);
/** @param {Span} span */
const stepOf = span => STEPS[span.step] || ['#777777', span.step];
/** @param {number} time */
const xOf = time => LEFT + (time - view.from) / (view.to - view.from) * view.width;
/** @param {number} x */
const timeOf = x => view.from + (x - LEFT) / view.width * (view.to - view.from);

/** 1, 2 or 5 times a power of ten, and at least `least`. @param {number} least */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find(factor => factor * power >= least) ?? 10);
}

/** The index of the first span that ends after `time`. @param {Span[]} spans @param {number} time */
function firstAfter(spans, time) {
  let low = 0, high = spans.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle].start + spans[middle].wall < time) low = middle + 1; else high = middle;
  }
  return low;
}

/**
 * @param {Pen} pen @param {string} text @param {number} x
 * @param {number} y @param {CanvasTextAlign} align
 */
function label(pen, text, x, y, align, colour = '--faint') {
  pen.fillStyle = colourOf(colour);
  pen.textAlign = align;
  pen.fillText(text, x, y);
}

/** @param {Pen} pen @param {number} height */
function drawAxis(pen, height) {
  const step = roundStep((view.to - view.from) / view.width * 90);
  const [unit, name] = view.to >= 1e6 ? [1e6, 's'] : [1e3, 'ms'];
  const decimals = Math.max(0, Math.ceil(-Math.log10(step / unit)));
  for (let time = Math.ceil(view.from / step) * step; time <= view.to; time += step) {
    pen.fillStyle = colourOf('--line');
    pen.fillRect(Math.round(xOf(time)), AXIS - 4, 1, height);
    if (xOf(time) < LEFT + view.width - 30)
      label(pen, `${(time / unit).toFixed(decimals)} ${name}`, xOf(time), 8, 'center');
  }
}

/**
 * @param {Pen} pen @param {Point[]} points @param {number} top
 * @param {string} title @param {string} unit @param {string} colour
 */
function drawChart(pen, points, top, title, unit, colour) {
  const most = points.reduce((most, point) => Math.max(most, point[1]), 1);
  label(pen, title, 0, top + CHART / 2, 'left', '--ink');
  label(pen, sizeText(most) + unit, LEFT - 8, top + 6, 'right');
  label(pen, '0', LEFT - 8, top + CHART - 6, 'right');
  if (!points.length) return;
  pen.save();
  pen.beginPath();
  pen.rect(LEFT, top - 1, view.width, CHART + 2);
  pen.clip();
  pen.beginPath();
  for (const [time, value] of points) pen.lineTo(xOf(time), top + CHART * (1 - value / most));
  pen.strokeStyle = colour;
  pen.lineWidth = 1.5;
  pen.stroke();
  pen.lineTo(xOf(points[points.length - 1][0]), top + CHART);
  pen.lineTo(xOf(points[0][0]), top + CHART);
  pen.fillStyle = colour + '30';
  pen.fill();
  pen.restore();
}

/**
 * Spans narrower than a few pixels are averaged by column, and like columns are drawn as one.
 * @param {Pen} pen @param {Span[]} spans @param {number} top
 * @param {number} height
 */
function drawLane(pen, spans, top, height) {
  /** @type {Map<number, {span: Span, largest: number, share: number}>} */
  const columns = new Map();
  for (let i = firstAfter(spans, view.from); i < spans.length && spans[i].start < view.to; i++) {
    const span = spans[i];
    const from = Math.max(xOf(span.start), LEFT);
    const to = Math.min(xOf(span.start + span.wall), LEFT + view.width);
    const share = span.step === 'wait' || span.step === 'phase' ? 1 : Math.min(span.cpu / span.wall || 0, 1);
    if (to - from >= 3) {
      drawBar(pen, span, from, to - from - 0.5, top, height, share);
      continue;
    }
    for (let x = Math.floor(from); x < to; x++) {
      const part = Math.min(to, x + 1) - Math.max(from, x);
      const column = columns.get(x) || { span, largest: 0, share: 0 };
      if (part > column.largest) Object.assign(column, { span, largest: part });
      column.share += part * share;
      columns.set(x, column);
    }
  }
  /** @param {{span: Span, share: number}} [column] */
  const lookOf = column => column && `${column.span.step} ${Math.round(column.share * height)}`;
  let width = 1;
  for (const [x, column] of columns) {
    if (lookOf(columns.get(x + 1)) === lookOf(column)) {
      width++;
    } else {
      drawBar(pen, column.span, x + 1 - width, width, top, height, column.share);
      width = 1;
    }
  }
}

/**
 * @param {Pen} pen @param {Span} span @param {number} x
 * @param {number} width @param {number} top @param {number} height
 * @param {number} share
 */
function drawBar(pen, span, x, width, top, height, share) {
  const filled = Math.max(height * share, 1);
  pen.fillStyle = stepOf(span)[0];
  pen.globalAlpha = 0.15;
  pen.fillRect(x, top, width, height);
  pen.globalAlpha = span.step === 'wait' || span.fate ? 0.45 : 1;
  pen.fillRect(x, top + height - filled, width, filled);
  pen.globalAlpha = 1;
  if (span.step === 'phase' && pen.measureText(span.name).width + 6 < width)
    label(pen, span.name, x + width / 2, top + height / 2, 'center', '--ink');
}

/** @param {number} lane */
const laneTop = lane => LANES_TOP + (lane ? 28 + (lane - 1) * laneHeight : 0);

/** @param {number} lane */
const barHeight = lane => lane ? laneHeight - (laneHeight > 14 ? 4 : 1) : 24;

/** A frame that shows at any zoom. @param {Pen} pen @param {Span} span @param {string} colour */
function drawMark(pen, span, colour) {
  const from = Math.max(xOf(span.start), LEFT), to = xOf(span.start + span.wall);
  pen.strokeStyle = colour;
  pen.lineWidth = 2;
  if (to >= from) pen.strokeRect(from - 1, laneTop(span.lane), to - from + 2, barHeight(span.lane));
}

function draw() {
  const height = laneTop(run.lanes), scale = window.devicePixelRatio;
  view.width = canvas.clientWidth - LEFT;
  canvas.style.height = `${height}px`;
  canvas.width = canvas.clientWidth * scale;
  canvas.height = height * scale;
  const pen = /** @type {Pen} */ (canvas.getContext('2d'));
  pen.scale(scale, scale);
  pen.font = '11px system-ui, sans-serif';
  pen.textBaseline = 'middle';
  drawAxis(pen, height);
  drawChart(pen, run.rate, AXIS, 'Input rate', '/s', '#3572c6');
  drawChart(pen, run.memory, AXIS + CHART + GAP, 'Memory', '', '#2fa37a');
  lanes.forEach((spans, lane) => {
    const height = barHeight(lane);
    if (laneHeight >= 11 || lane % 8 === 0)
      label(pen, lane ? `worker ${lane}` : 'coordinator', 0, laneTop(lane) + height / 2, 'left', '--ink');
    drawLane(pen, spans, laneTop(lane), height);
    for (const span of spans) if (span.step === 'death') drawMark(pen, span, STEPS.death[0]);
  });
  for (const span of marked) drawMark(pen, span, colourOf('--mark'));
}

/** @param {number} from @param {number} to */
function zoom(from, to) {
  const width = Math.min(Math.max(to - from, 10), run.wall);
  from = Math.min(Math.max(from, 0), run.wall - width);
  view = { ...view, from, to: from + width };
  draw();
}

/** @param {Span} span */
function describe(span) {
  if (span.step === 'death') return span.name;
  const lines = [span.name + (span.fate && ` (${span.fate})`), `${stepOf(span)[1]}: ${timeText(span.wall)}, ` +
    `${Math.round(100 * span.cpu / span.wall || 0)}% on a CPU, from ${timeText(span.start)}`];
  if (span.own !== undefined) {
    lines.push(`${sizeText(span.bytes)}, ${span.functions} functions, ${span.lines} lines`);
    lines.push(['read', 'parse', 'solve', 'fold'].map((name, i) => `${name} ${timeText(span.steps[i])}`).join(', ') +
      `, shared ${timeText(span.wall - span.own)}`);
  }
  return lines.join('\n').trim();
}

/** @param {number} x @param {number} y */
function textAt(x, y) {
  const time = timeOf(x);
  if (x < LEFT) return '';
  if (y < LANES_TOP) {
    /** @param {Point[]} points */
    const valueIn = points => (points.find(point => point[0] >= time) || [0, 0])[1];
    return `${timeText(time)}: ${sizeText(valueIn(run.rate))}/s, ${sizeText(valueIn(run.memory))} of memory`;
  }
  const spans = lanes[y < laneTop(1) ? 0 : 1 + Math.floor((y - laneTop(1)) / laneHeight)] || [];
  const span = spans[firstAfter(spans, time)];
  return span && xOf(span.start) <= x + 2 ? describe(span) : '';
}

/** @param {PointerEvent} event */
function showTip(event) {
  const tip = byId('tip');
  tip.textContent = textAt(event.offsetX, event.offsetY);
  tip.hidden = !tip.textContent;
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, window.innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.min(event.clientY + 16, window.innerHeight - tip.offsetHeight)}px`;
}

/** Of the leading directories that all the names have. @param {string[]} names */
function commonLength(names) {
  let common = names.length ? names[0].slice(0, names[0].lastIndexOf('/') + 1) : '';
  for (const name of names)
    while (!name.startsWith(common)) common = common.slice(0, common.slice(0, -1).lastIndexOf('/') + 1);
  return common.length;
}

/**
 * The slowest of the groups that `nameOf` puts the units in.
 * @param {Span[]} units @param {(unit: Span) => string} nameOf
 * @param {(spans: Span[]) => number} countOf @returns {Row[]}
 */
function slowestRows(units, nameOf, countOf) {
  /** @type {Map<string, Row>} */
  const rows = new Map();
  for (const unit of units) {
    const row = rows.get(nameOf(unit)) || { name: nameOf(unit), own: 0, bytes: 0, count: 0, spans: [] };
    row.own += unit.own;
    row.bytes += unit.bytes;
    row.spans.push(unit);
    rows.set(row.name, row);
  }
  return [...rows.values()].sort((a, b) => b.own - a.own).slice(0, TABLE_ROWS)
    .map(row => ({ ...row, count: countOf(row.spans) }));
}

/**
 * Returns the elements of the rows. A name that is too long loses its start, not its end.
 * @param {HTMLElement} table @param {string[]} titles @param {Row[]} rows
 * @param {number} skipped of each name
 */
function fillTable(table, titles, rows, skipped) {
  table.replaceChildren();
  const head = add(table, 'tr');
  titles.forEach(title => add(head, 'th', title));
  return rows.map(row => {
    const element = add(table, 'tr'), cell = add(element, 'td');
    add(cell, 'bdi', row.name.slice(skipped) || './').dir = 'ltr';
    cell.title = row.name;
    cell.style.setProperty('--share', `${100 * row.own / rows[0].own}%`);
    for (const text of [timeText(row.own), sizeText(row.bytes), row.count.toLocaleString('en')])
      add(element, 'td', text);
    return element;
  });
}

/** @param {Row} file @param {HTMLElement} element */
function mark(file, element) {
  const start = file.spans.reduce((least, span) => Math.min(least, span.start), Infinity);
  const wall = file.spans.reduce((most, span) => Math.max(most, span.start + span.wall), 0) - start;
  marked = file.spans;
  document.querySelector('.marked')?.classList.remove('marked');
  element.classList.add('marked');
  zoom(start - 2 * wall, start + 3 * wall);
  canvas.scrollIntoView({ block: 'nearest' });
}

/** The parts of a tracefile share its name, and so make one row. @param {Span[]} units */
function fillTables(units) {
  const skipped = commonLength(units.map(unit => unit.name));
  const directories = slowestRows(units, unit => unit.name.slice(0, unit.name.lastIndexOf('/') + 1),
    spans => new Set(spans.map(span => span.name)).size);
  const files = slowestRows(units, unit => unit.name,
    spans => spans.reduce((sum, span) => sum + span.functions, 0));
  fillTable(byId('directories'), ['Directory', 'Time', 'Size', 'Files'], directories, skipped);
  fillTable(byId('files'), ['File', 'Time', 'Size', 'Functions'], files, skipped).forEach((element, i) => {
    element.onclick = () => mark(files[i], element);
  });
}

/** @param {Span[]} spans */
function fillHead(spans) {
  byId('command').textContent = `${run.host}$ ${run.command}`;
  for (const id of ['facts', 'diagnosis', 'legend']) byId(id).replaceChildren();
  for (const [name, value] of run.facts) {
    const card = add(byId('facts'), 'div');
    add(card, 'dt', name);
    add(card, 'dd', value);
  }
  for (const line of run.diagnosis.trim().split('\n')) add(byId('diagnosis'), 'li', line);
  const seen = new Set(spans.map(span => span.step));
  for (const step of Object.keys(STEPS).filter(step => seen.has(step) && step !== 'phase')) {
    const entry = add(byId('legend'), 'span');
    add(entry, 'i').style.background = STEPS[step][0];
    entry.append(STEPS[step][1]);
  }
}

function showSelected() {
  run = runs[selector.selectedIndex];
  marked = [];
  const spans = run.spans.map(([lane, step, start, wall, cpu, name, fate, own, bytes, functions, lines, ...steps]) =>
    ({ lane, step, start, wall, cpu, name, fate, own, bytes, functions, lines, steps }));
  lanes = Array.from({ length: run.lanes }, () => []);
  for (const span of spans) lanes[span.lane].push(span);
  for (const lane of lanes) lane.sort((a, b) => a.start - b.start);
  laneHeight = Math.max(5, Math.min(48, Math.floor(640 / run.lanes)));
  fillHead(spans);
  fillTables(spans.filter(span => span.step === 'unit' && span.fate !== 'done again'));
  zoom(0, run.wall);
}

/** @param {PointerEvent} event */
canvas.onpointerdown = event => {
  dragged = { from: event.offsetX, to: event.offsetX };
  canvas.setPointerCapture(event.pointerId);
};
/** @param {PointerEvent} event */
canvas.onpointermove = event => {
  if (dragged) {
    const box = canvas.getBoundingClientRect();
    dragged.to = event.offsetX;
    Object.assign(byId('band').style, {
      left: `${box.left + Math.min(dragged.from, dragged.to)}px`, top: `${box.top}px`,
      width: `${Math.abs(dragged.to - dragged.from)}px`, height: `${box.height}px`,
    });
  }
  showTip(event);
};
canvas.onpointerup = () => {
  const ends = dragged ? [dragged.from, dragged.to].sort((a, b) => a - b) : [0, 0];
  dragged = null;
  byId('band').style.width = '0';
  if (ends[1] - ends[0] > 4) zoom(timeOf(ends[0]), timeOf(ends[1]));
};
canvas.onpointerleave = () => { byId('tip').hidden = true; };
/** @param {WheelEvent} event */
canvas.onwheel = event => {
  const time = timeOf(event.offsetX), factor = Math.exp(event.deltaY / 300);
  const shift = timeOf(LEFT + event.deltaX) - view.from;
  if (event.ctrlKey) zoom(time - (time - view.from) * factor, time + (view.to - time) * factor);
  else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) zoom(view.from + shift, view.to + shift);
  else return;
  event.preventDefault();
};
canvas.ondblclick = byId('reset').onclick = () => zoom(0, run.wall);
window.onresize = draw;
matchMedia('(prefers-color-scheme: dark)').onchange = draw;
runs.forEach(each => add(selector, 'option', each.name));
// After Back, the browser may restore the selector without an event of its own.
selector.onchange = window.onpageshow = showSelected;
showSelected();
