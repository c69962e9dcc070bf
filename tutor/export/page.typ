// The look of every PDF. pdf.py puts this before the document.
#let accent = rgb("#1d5a96")
#let muted = rgb("#585f68")

#set text(font: ("New Computer Modern", "NanumGothic", "Libertinus Serif"), size: 11pt)
#set par(leading: 0.62em, spacing: 1em)
#set math.mat(delim: "[", align: right, column-gap: 0.9em, row-gap: 0.3em)
#show math.equation: set text(font: ("New Computer Modern Math", "NanumGothic", "Libertinus Serif"), weight: 400)
#show math.equation.where(block: true): set align(left)
#show math.equation.where(block: true): set block(inset: (left: 1.5em), spacing: 1.1em)
#show math.equation.where(block: true): set par(leading: 0.9em)
#show heading: set text(size: 11pt)
#show heading: set block(above: 1.4em, below: 0.8em)
#show heading.where(depth: 1): set text(size: 13pt)
#show heading.where(depth: 1): set block(above: 1.6em)
#show heading.where(depth: 2): set text(fill: accent)
#show title: set text(size: 19pt)
#show link: set text(fill: accent)
#set table(stroke: none, align: right + horizon)

// Marks in formulas.
#let inked(colour, body) = text(fill: colour, body)
#let changed(body) = text(fill: accent, math.bold(body))
#let boxed(body) = box(stroke: 0.5pt, inset: (x: 0.25em), outset: (y: 0.2em), text(
  top-edge: "bounds", bottom-edge: "bounds", $display(body)$,
))
#let roomy(body) = box(inset: (y: 0.15em), text(top-edge: "bounds", bottom-edge: "bounds", body))
#let blank = box(width: 2.8em, height: 1.5em, baseline: 0.45em, outset: (x: -0.2em), stroke: 0.5pt)
#let matrixblank = box(width: 16em, height: 6em, baseline: 2.75em, stroke: 0.5pt)

#let note(body) = text(size: 10pt, weight: "regular", fill: muted, body)
#let noted(body, remark) = grid(columns: (1fr, auto), column-gutter: 1em, body, note(remark))
#let step(number) = text(fill: accent)[#number#h(0.7em)]
#let tall(body) = {
  show math.equation: set block(breakable: true)
  body
}
#let lead(body) = block(sticky: true, par(body))
#let together(above, body) = block(breakable: false, width: 100%, above: above, body)
#let framed(body) = block(
  breakable: false, width: 100%, above: 1.8em, inset: 1em, stroke: 0.7pt + accent, radius: 2pt, body,
)
#let beside(width, words, matrix) = block(breakable: false, above: 1.4em, grid(
  columns: (1fr, width), words, matrix,
))
#let part(letter, body) = block(grid(columns: (2em, 1fr), letter, body))
// A part that opens with a formula has its letter level with the formula's middle.
#let result(letter, formula, ..rest) = block(grid(
  columns: (2em, 1fr), row-gutter: 1.1em, align: horizon,
  letter, formula, ..rest.pos().map(body => ([], body)).join(default: ()),
))
#let writein(..labels) = block(above: 2.4em, below: 1.8em, grid(
  columns: (2fr,) + (1fr,) * (labels.pos().len() - 1),
  column-gutter: 2em,
  ..labels.pos().map(label => [#label #box(width: 1fr, stroke: (bottom: 0.5pt))]),
))
#let ruled(long, gap, header, ..cells) = block(breakable: long, spacing: 1.2em, table(
  inset: (x: 0.6em, y: gap),
  columns: header.len(),
  table.hline(stroke: 0.8pt),
  table.header(..header, table.hline(stroke: 0.4pt)),
  ..cells,
  table.hline(stroke: 0.8pt),
))
#let centred(x, y, body) = place(dx: x - 150pt, dy: y - 20pt, box(
  width: 300pt, height: 40pt, align(center + horizon, body),
))
#let picture(drawing, caption) = block(breakable: false, width: 100%, spacing: 1.2em, {
  set align(center)
  drawing
  block(width: 88%, align(left, note(caption)))
})
#let coded(label, code) = align(right, grid(
  columns: 2, column-gutter: 0.8em, align: horizon, note(label), code,
))

#let masthead(name, subtitle, label) = block(
  width: 100%, below: 1.4em, inset: (bottom: 0.8em), stroke: (bottom: 0.7pt + accent), {
    if subtitle != [] or label != [] { block(below: 1em, noted(note(subtitle), strong(label))) }
    title(name)
  },
)
#let footer(label) = context note[#box(width: 1fr, label)#counter(page).display()#h(1fr)]

// A landmark notes where a version begins, or with `none` where the file ends.
#let landmark(name) = [#metadata(name)<landmark>]
#let begin(name) = {
  counter(page).update(1)
  landmark(name)
  if name != "" { place(hide(heading(level: 1, bookmarked: true, name))) }
}
#let whole-page(body) = context place(dx: -page.margin.left, dy: -page.margin.top, box(
  width: page.width, height: page.height, body,
))
