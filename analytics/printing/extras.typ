// Boards, tokens, sheets to write on, and the rules.

#import "/takeback.typ": *

#let token(piece, size) = {
  let colour = rgb(piece.colour)
  let is-solid = piece.seat != "" and not data.low_ink
  let ink = if is-solid { white } else { colour }
  box(width: size, height: size, radius: 50%, fill: if is-solid { colour } else { white }, stroke: size / 24 + colour, {
    set text(font: sans, weight: "bold", fill: ink)
    let has-name = size > 9mm and piece.name != ""
    place(center + horizon, dy: -size / 10 * int(has-name), if piece.icon != "" {
      icon(piece.icon, colour: ink, size: size * 0.48)
    } else { text(size: size * 0.5 / calc.sqrt(calc.max(1, piece.text.clusters().len())), piece.text) })
    if has-name {
      set par(leading: 0.2em)
      place(center + horizon, dy: size / 4, fitted((id: -1), size * 0.72, size / 5, piece.name, largest: size / 7, smallest: 2pt, word: piece.name))
    }
  })
}

#let shape(each) = {
  let at(x, y, body) = place(dx: x * 1mm - 50mm, dy: y * 1mm - 50mm, box(width: 100mm, height: 100mm, align(center + horizon, body)))
  if each.kind == "outline" {
    let fill = if each.fill == "" or data.low_ink { white } else { rgb(each.fill).lighten(84%) }
    place(polygon(fill: fill, stroke: 0.5pt + luma(35%), ..each.points.map(point => point.map(n => n * 1mm))))
  } else if each.kind == "line" {
    let (start, end) = each.points.map(point => point.map(n => n * 1mm))
    place(line(start: start, end: end, stroke: each.size * 1mm + luma(35%)))
  } else if each.kind == "icon" {
    at(each.x, each.y, icon(each.text, colour: rgb(each.colour), size: each.size * 1mm))
  } else {
    at(each.x, each.y, text(font: sans, size: each.size * 1mm, fill: rgb(each.colour), each.text))
  }
}

#let inline(nodes) = for node in nodes {
  if type(node) == str { lines(node) } else if node.kind == "strong" { strong(inline(node.children)) } else if node.kind == "em" {
    emph(inline(node.children))
  } else { inline(node.children) }
}

#let ruled(rows, has-head, is-blank: false) = table(
  columns: if is-blank { (auto,) + (1fr,) * (rows.first().len() - 1) } else { rows.first().len() },
  stroke: 0.4pt + luma(55%),
  inset: (x: 1.8mm, y: if is-blank { 3mm } else { 1.6mm }),
  ..if has-head { (table.header(..rows.first().map(strong)),) },
  ..rows.slice(int(has-head)).flatten(),
)

#let blocks(nodes) = for node in nodes {
  let (kind, children) = (node.kind, node.children)
  if kind == "heading" { heading(level: node.level, inline(children)) } else if kind == "paragraph" {
    inline(children) + parbreak()
  } else if kind == "bullet_list" { list(..children.map(item => blocks(item.children))) } else if kind == "ordered_list" {
    enum(..children.map(item => blocks(item.children)))
  } else if kind == "table" {
    let rows = children.map(part => part.children).flatten()
    ruled(rows.map(row => row.children.map(cell => [#inline(cell.children)])), true)
  } else if kind == "blockquote" { pad(left: 5mm, blocks(children)) } else { inline(children) + parbreak() }
}

#let sheet(each) = block(breakable: each.rows.len() > 24, below: 7mm, {
  heading(level: 2, each.title)
  if each.kind == "table" { ruled(each.rows.map(row => row.map(cell => [#cell])), each.has_head, is-blank: each.is_blank) } else if each.kind == "tracks" {
    for (name, most) in each.rows {
      block(sticky: true, below: 1.5mm, name)
      par(leading: 0mm, range(most + 1).map(n => box(width: 12mm, height: 12mm, stroke: 0.4pt, align(center + horizon, str(n)))).join())
    }
  } else { each.rows.map(par).join() }
})

#{
  set page(width: data.paper.at(0) * 1mm, height: data.paper.at(1) * 1mm)
  set text(font: serif, size: 10.5pt, fill: dark)
  let note(words) = text(font: sans, size: 7pt, fill: luma(35%), words)
  // With backs, the file is printed on both sides. What is cut out or laid flat needs a sheet to itself.
  let alone(body) = { if data.backs { pagebreak(weak: true, to: "odd") }; body }
  for board in data.boards {
    for (n, (x, y, across, down)) in board.windows.enumerate() {
      alone(page(margin: 8mm, {
        let part = if board.windows.len() > 1 [, part #(n + 1) of #board.windows.len(). Cut along the dashes, and join the parts.]
        note[#board.title#part #h(1fr) #data.stamp]
        place(center + horizon, block(
          width: across * 1mm,
          height: down * 1mm,
          clip: true,
          stroke: if board.windows.len() > 1 { (thickness: 0.3pt, dash: "dashed") },
          place(top + left, dx: -x * 1mm, dy: -y * 1mm, box(width: board.width * 1mm, height: board.height * 1mm, board.shapes.map(shape).join())),
        ))
      }))
    }
  }
  let paged(body) = alone(page(margin: (x: 15mm, y: 16mm), footer: note[#data.title #h(1fr) #data.stamp], body))
  if data.tokens != () {
    paged({
      heading(level: 2)[Tokens]
      par(leading: 1.5mm, data.tokens.map(piece => (token(piece, data.token_size * 1mm),) * piece.count).flatten().join(h(1.5mm, weak: true) + sym.zws))
    })
  }
  if data.sheets != () { paged(data.sheets.map(sheet).join()) }
  if data.rules != () { paged(blocks(data.rules)) }
}
