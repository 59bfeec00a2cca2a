// The booklet template. booklet.py does the pagination. Lengths in `data` are in millimetres.
#let data = json(bytes(sys.inputs.data))
#let grey = luma(90)

#set document(title: data.title, keywords: "puzzleproof booklet")
#set text(font: ("Helvetica", "Arial", "Liberation Sans"), size: 10.5pt)
#set page(
  width: data.width * 1mm,
  height: data.height * 1mm,
  margin: data.margin * 1mm,
  footer: context align(center, text(9pt, grey, counter(page).display())),
)
#show regex("\S{24,}"): word => word.text.clusters().map(box).join()  // Breaks at any glyph.

#let draw-caption(item, size) = {
  set text(size: size)
  set par(leading: 0.45em)
  strong(item.heading)
  if item.details != "" [ \ #text(0.85em, grey, item.details)]
}

// Scale the board to the available space, and align its left edge with the caption's.
#let draw-board(item) = layout(space => {
  let cell-size = calc.min(
    data.max_cell_size * 1mm, space.width / item.width, space.height / item.height,
  )
  let board = image(bytes(item.svg), width: cell-size * item.width, alt: item.heading)
  place(dx: -data.svg_margin_in_cells * cell-size, board)
})

#let draw-pages(name, pages, size) = for (index, page-data) in pages.enumerate() {
  page(flipped: page-data.is_landscape, header: text(9pt, grey, name), {
    if index == 0 { place(hide(heading(name))) }  // For the PDF's outline.
    grid(
      columns: 1fr,
      rows: (1fr,) * page-data.row_count,
      row-gutter: data.gutter * 1mm,
      // Captions share a row of their own, so that the boards below them line up.
      ..page-data.figures.chunks(page-data.column_count).map(row => grid(
        columns: (1fr,) * page-data.column_count,
        rows: (auto, 1fr),
        column-gutter: data.gutter * 1mm,
        row-gutter: 1.5mm,
        ..row.map(item => grid.cell(y: 0, draw-caption(item, size))),
        ..row.map(item => grid.cell(y: 1, draw-board(item))),
      )),
    )
  })
}

#v(12mm)
#text(26pt, strong(data.title))

#text(grey, data.summary)
#v(6mm)
= Rules
#columns(calc.min(2, data.rules.len()), for rules in data.rules {
  block(breakable: false, above: 6mm, {
    heading(level: 2, rules.heading)
    text(9pt, grey, rules.puzzles)
    parbreak()
    rules.instructions
    list(..rules.sentences)
  })
})

#draw-pages("Puzzles", data.puzzles, 10.5pt)
#draw-pages("Answers", data.answers, 8.5pt)
