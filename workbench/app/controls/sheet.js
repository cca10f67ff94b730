// Draws the table that sheet.py describes, and sends back what the user does in it.
// It is updated in place, so that the scroll position and the cursor survive each change.
// All text is set as text, never as markup.

export default function ({ data, parentElement, setTriggerValue }) {
  const box = parentElement.querySelector(".sheet")
  box.outbox ??= new Outbox(box)
  box.outbox.update(data.seen, setTriggerValue)
  box.send = (row, column, value) => box.outbox.add({ row, column, value })
  // Streamlit would take a letter that is typed here for one of its shortcuts.
  box.onkeydown = box.onkeyup = event => event.stopPropagation()
  box.style.maxHeight = data.height
  box.dataset.rows = data.row_action ?? ""
  drawHead(box, data)
  drawRows(box, data, rowsInReach(box, data))
  box.onscroll = () => {
    const isWhole = box.querySelector("tbody").rows.length === data.rows.length
    if (box.scrollTop && !isWhole) drawRows(box, data, data.rows)
  }
  showMarkedRow(box, data)
}

// Laying out thousands of cells takes longer than ranking does. In a table of results, the rows
// that are out of sight wait until the user scrolls.
function rowsInReach(box, data) {
  const inSight = Math.ceil(innerHeight / 27)
  const isMarkFar = data.rows.findIndex(row => row.state === "marked") >= inSight / 2
  return !data.sortable || box.scrollTop || isMarkFar ? data.rows : data.rows.slice(0, inSight)
}

// An edit that comes while the page still works on the one before waits for the answer. Sent at
// once, it would take along the old values of the other controls, as if the user had set them.
// Every sending repeats the edits that the server has not yet seen, since a run can be cut short.
class Outbox {
  static LONGEST_WAIT = 3000
  unseen = []
  latest = 0
  sent = 0

  constructor(box) {
    const beforeOtherControl = event => {
      if (!box.isConnected) document.removeEventListener("pointerdown", beforeOtherControl, true)
      else if (!event.composedPath().includes(box)) this.flush()
    }
    document.addEventListener("pointerdown", beforeOtherControl, true)
  }

  update(seen, trigger) {
    this.trigger = trigger
    this.latest = Math.max(this.latest, seen)
    this.unseen = this.unseen.filter(edit => edit.id > seen)
    if (seen >= this.sent) this.flushAfter(50)
  }

  add(edit) {
    this.latest = Math.max(Date.now(), this.latest + 1)
    this.unseen.push({ id: this.latest, ...edit })
    if (this.unseen.length === 1) this.flush()
    else this.flushAfter(Outbox.LONGEST_WAIT)
  }

  flushAfter(milliseconds) {
    clearTimeout(this.timer)
    this.timer = setTimeout(() => this.flush(), milliseconds)
  }

  flush() {
    if (!this.unseen.length || this.sent === this.latest) return
    this.sent = this.latest
    this.trigger("edits", [...this.unseen])
  }
}

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties))
}

function drawHead(box, data) {
  const layout = JSON.stringify(data.columns)
  if (box.layout === layout) return
  box.layout = layout
  box.replaceChildren()
  const table = add(box, "table", { ariaLabel: data.label })
  const head = table.createTHead().insertRow()
  table.createTBody()
  for (const column of data.columns) {
    const cell = add(head, "th", { className: column.kind, scope: "col" })
    const words = add(cell, data.sortable ? "button" : "span", { textContent: column.title })
    cell.title = column.help || column.title
    cell.style.width = column.width
    // A long heading wraps to about three lines.
    cell.style.minWidth = `${Math.min(column.title.length / 2.4, 34)}ch`
    if (column.sorted) cell.ariaSort = column.sorted
    if (data.sortable) words.onclick = () => box.send("", column.name, null)
    if (column.suggestions.length) {
      const list = add(box, "datalist", { id: column.name })
      for (const value of column.suggestions) add(list, "option", { value })
    }
  }
}

function drawRows(box, data, rows) {
  const body = box.querySelector("tbody")
  const wanted = new Set(rows.map(row => row.key))
  const lines = new Map([...body.rows].map(line => [line.key, line]))
  for (const [key, line] of lines) if (!wanted.has(key)) line.remove()
  rows.forEach((row, place) => {
    const line = lines.get(row.key) ?? newLine(box, data, row.key)
    if (body.rows[place] !== line) body.insertBefore(line, body.rows[place] ?? null)
    line.className = row.state
    line.ariaCurrent = row.state === "marked" ? "true" : null
    data.columns.forEach((column, at) => {
      if (box.outbox.unseen.some(edit => edit.row === row.key && edit.column === column.name)) return
      const cell = line.cells[at], value = row.cells[column.name] ?? null
      if (value === null) return cell.replaceChildren()
      const control = (tag, properties) => {
        const found = cell.firstElementChild ?? add(cell, tag, properties)
        found.ariaLabel = `${column.title || column.help}: ${row.title}`
        return found
      }
      const send = value => box.send(row.key, column.name, value)
      const draw = KINDS[column.kind] ?? KINDS.text
      draw({ cell, value, column, control, send })
    })
  })
}

const KINDS = {
  text({ cell, value }) {
    if (cell.textContent !== value) cell.textContent = cell.title = value
  },
  bar({ cell, value: [text, share], column }) {
    const bar = cell.firstElementChild ?? add(cell, "span")
    if (bar.textContent !== text) bar.textContent = text
    const look = `linear-gradient(to right, ${column.colour}6b ${100 * share}%, #8881 0)`
    if (bar.look !== look) bar.style.background = bar.look = look
  },
  histogram({ cell, value: [text, heights] }) {
    cell.replaceChildren()
    const bars = add(cell, "div", { role: "img", ariaLabel: text, title: text })
    for (const height of heights) add(bars, "i").style.height = height ? `${6 + 94 * height}%` : 0
  },
  check({ value, control, send }) {
    const tick = control("input", { type: "checkbox", onchange: () => send(tick.checked) })
    tick.checked = value
  },
  input({ value, column, control, send }) {
    const field = control("input", {
      placeholder: column.placeholder,
      onfocus: () => field.select(),
      oninput: () => (field.isBeingTyped = true),
      onblur: () => (field.isBeingTyped = false),
      onchange: () => ((field.isBeingTyped = false), send(field.value)),
      onkeydown: onEnter(() => moveDown(field)),
    })
    if (column.suggestions.length) field.setAttribute("list", column.name)
    if (!field.isBeingTyped && field.value !== value) field.value = value
    field.title = value
  },
  select({ value: [chosen, options], control, send }) {
    const list = control("select", { onchange: () => send(list.value) })
    if (list.offered !== JSON.stringify(options)) {
      list.offered = JSON.stringify(options)
      list.replaceChildren(...options.map(([key, words]) => new Option(words, key)))
    }
    list.value = chosen
  },
  button({ value, control, send }) {
    control("button", { onclick: () => send(null) }).textContent = value
  },
}

function onEnter(act) {
  return event => {
    if (event.key === "Enter" && !event.isComposing) act()
  }
}

function moveDown(field) {
  const cell = field.parentElement, line = cell.parentElement
  const column = line.parentElement.querySelectorAll(`td:nth-child(${cell.cellIndex + 1}) input`)
  const below = column[[...column].indexOf(field) + 1]
  if (below && !line.draggable) below.focus()
  else field.blur()
}

function newLine(box, data, key) {
  const line = Object.assign(document.createElement("tr"), { key })
  for (const { kind } of data.columns) {
    if (kind === "name") add(line, "th", { className: kind, scope: "row" })
    else add(line, "td", { className: kind })
  }
  if (data.row_action === "click") {
    line.tabIndex = 0
    // A drag across cells selects them for copying, and is no click.
    line.onclick = () => String(getSelection()) || box.send(key, "row", null)
    line.onkeydown = onEnter(() => box.send(key, "row", null))
  }
  if (data.row_action === "drag") makeDraggable(box, line)
  return line
}

function makeDraggable(box, line) {
  line.draggable = true
  line.ondragstart = event => {
    box.dragged = line
    event.dataTransfer.setData("text/plain", "")
  }
  line.ondragend = () => (box.dragged = null)
  line.ondragover = event => {
    if (!box.dragged) return
    event.preventDefault()
    line.dataset.drop = box.dragged.rowIndex < line.rowIndex ? "below" : "above"
  }
  line.ondragleave = () => delete line.dataset.drop
  line.ondrop = event => {
    event.preventDefault()
    const place = Number(line.querySelector("input").value), side = line.dataset.drop
    delete line.dataset.drop
    if (!box.dragged || box.dragged === line) return
    line[side === "below" ? "after" : "before"](box.dragged)
    box.send(box.dragged.key, "place", String(place))
  }
}

// Only when the marked row has moved, so that the user is free to scroll away from it.
function showMarkedRow(box, data) {
  const line = box.querySelector("tr.marked")
  const where = JSON.stringify([line?.key, line?.rowIndex, line ? data.height : data.view])
  if (box.where === where) return
  const wasMarked = box.wasMarked
  box.where = where
  box.wasMarked = Boolean(line)
  if (!line) return void (wasMarked || (box.scrollTop = 0))
  requestAnimationFrame(() => {
    const top = line.offsetTop - box.scrollTop
    const isHidden = top < box.querySelector("thead").offsetHeight
    if (isHidden || top + line.offsetHeight > box.clientHeight) {
      box.scrollTop = line.offsetTop - box.clientHeight / 2
    }
  })
}
