// Pages of cards, with their cut marks.

#import "/sides.typ": *

#let (paper-width, paper-height) = data.paper.map(side => side * 1mm)
#let bleed = data.bleed * 1mm
#let (across, down) = (if data.turned { (height, width) } else { (width, height) }).map(side => side + 2 * bleed)
#let (left, top) = ((paper-width - data.columns * across) / 2, (paper-height - data.rows * down) / 2)

#set page(width: paper-width, height: paper-height, margin: 0mm)

#let cut-marks = {
  let cuts(start, step, count) = range(count).map(n => (start + n * step + bleed, start + (n + 1) * step - bleed)).flatten()
  let stroke = 0.3pt + luma(30%)
  for x in cuts(left, across, data.columns) {
    for y in (top - 6mm, paper-height - top + 1mm) { place(dx: x, dy: y, line(length: 5mm, angle: 90deg, stroke: stroke)) }
  }
  for y in cuts(top, down, data.rows) {
    for x in (left - 6mm, paper-width - left + 1mm) { place(dx: x, dy: y, line(length: 5mm, stroke: stroke)) }
  }
}

// The paper is turned over its long edge, so the backs are in mirrored columns.
#let sheet(cards, is-back) = page({
  if not is-back { cut-marks }
  for (n, face) in cards.enumerate() {
    let (row, column) = (calc.quo(n, data.columns), calc.rem(n, data.columns))
    let side = (if is-back { back-of } else { front-of })(face, bleed: bleed)
    if data.turned { side = rotate(if is-back { -90deg } else { 90deg }, reflow: true, side) }
    let (x, y) = (left + across * if is-back { data.columns - 1 - column } else { column }, top + down * row)
    place(dx: x, dy: y, side)
    if not is-back and bleed == 0mm {
      place(dx: x, dy: y, rect(width: across, height: down, stroke: 0.25pt + if data.low_ink or data.own { luma(70%) } else { white }))
    }
  }
})

#for cards in data.faces.chunks(data.columns * data.rows) {
  sheet(cards, false)
  if data.backs { sheet(cards, true) }
}
