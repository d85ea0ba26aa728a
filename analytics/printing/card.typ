// The standard card, and its back.

#import "/takeback.typ": *

#let low-ink = data.low_ink

#let badge(figure, u, fill, stroke) = box(
  fill: if low-ink { white } else { fill },
  stroke: 0.3 * u + stroke,
  radius: 4 * u,
  inset: (x: if figure.value.len() == 1 and figure.name == "" { 2.4 * u } else { 1.7 * u }, y: 1.3 * u),
  {
    set text(font: sans, size: 4 * u, fill: dark, top-edge: 0.86em, bottom-edge: -0.14em)
    if figure.icon != "" { icon(figure.icon, size: 0.95em) + h(0.15em) } else if figure.name != "" {
      text(size: 0.55em, figure.name) + h(0.2em)
    }
    strong(figure.value)
  },
)

#let stand-in(face, width, height, colour) = {
  let (ground, ink) = if low-ink { (none, colour.lighten(55%)) } else { (colour.lighten(74%), colour.lighten(18%)) }
  let size = calc.min(height * 0.66, width * 0.5)
  block(width: width, height: height, fill: ground, align(center + horizon, if face.missing != "" {
    fitted(face, width * 0.9, height, largest: 7pt, smallest: 2pt, text(font: sans)[No picture: #face.missing])
  } else if face.emblem != "" {
    icon(face.emblem, colour: ink, size: size)
  } else {
    text(size: size, weight: "bold", fill: ink, face.name.clusters().at(0, default: ""))
  }))
}

#let card(face, width, height) = context {
  let u = calc.min(width / 63.5, height / 74)
  let colour = rgb(face.colour)
  let (edge, pad) = (2.6 * u, 2 * u)
  let inner = width - 2 * edge
  let ink = if low-ink { dark } else { rgb(face.ink) }
  let corners = face.corners.map(each => badge(each, u, white, colour)).join(h(1fr))
  let cost = face.cost.map(each => badge(each, u, rgb("#f6d776"), rgb("#7a5a10"))).join(h(0.6 * u))
  let narrowed(body, most) = {
    let share = calc.min(1, most / calc.max(measure(body).width, 1pt))
    if share < 0.4 { overflows(face) }
    if share < 1 { scale(share * 100%, reflow: true, box(width: measure(body).width + 1pt, body)) } else { body }
  }
  let cost = if cost != none { narrowed(cost, inner * 0.5) }
  let cost-width = if cost == none { 0pt } else { measure(cost).width + u }
  let (band, kind) = (10 * u, if face.kind == "" { 0pt } else { 4.6 * u })
  let foot = if corners == none { pad } else { 9 * u }
  let room = height - edge - band - kind - 3.8 * u
  let words = {
    set par(leading: 0.42em)
    runs(face.text)
    if face.flavour != "" { block(above: 0.9em, text(size: 0.88em, fill: luma(35%), emph(lines(face.flavour)))) }
  }

  // The text gets smaller first, and then it takes room from the art.
  let needs(size) = measure(block(width: inner - 2 * pad, text(size: size, words))).height + pad + foot
  let art = if face.text == () and face.flavour == "" { room - foot - pad * int(corners != none) + pad * int(corners == none) } else {
    calc.max(room * 0.14, calc.min(room * 0.54, room - needs(calc.max(3.1 * u, 6pt))))
  }

  set block(spacing: 0pt)
  block(width: width, height: height, fill: if low-ink { none } else { colour }, {
    if low-ink { place(dx: edge, dy: edge, rect(width: inner, height: band + kind + room - u, stroke: 0.4 * u + colour, radius: u)) }
    place(dx: edge, dy: edge - u * int(not low-ink), block(width: inner, height: band, inset: (x: if low-ink { u } else { 0.3 * u }), {
      place(horizon, {
        set par(leading: 0.3em)
        set text(fill: ink, weight: "bold")
        fitted(face, inner - cost-width - 2 * u, band - 3 * u, face.name, largest: 5.2 * u, word: face.longest_in_name)
      })
      place(right + horizon, cost)
    }))
    place(dx: edge, dy: edge + band - u, block(width: inner, height: kind + room, clip: true, radius: u, fill: if low-ink { none } else { rgb("#fffdf6") }, {
      if face.art != "" { image(face.art, width: inner, height: art, fit: "cover") } else { stand-in(face, inner, art, colour) }
      if kind > 0pt {
        let strip = if low-ink { (stroke: (y: 0.2 * u + colour)) } else { (fill: colour.lighten(88%)) }
        block(width: inner, height: kind, inset: (x: pad), ..strip, align(horizon, fitted(face, inner - 2 * pad, kind, emph(face.kind), largest: 3.2 * u)))
      }
      place(dx: pad, dy: pad, fitted(face, inner - 2 * pad, calc.max(0pt, room - art - pad - foot) + 0.1pt, words, largest: 4.3 * u, word: face.longest_in_text))
      if corners != none {
        let tight = face.corners.map(each => badge(each, u, white, colour)).join(h(0.5 * u))
        let row = if measure(tight).width < inner - 2 * u { block(width: inner - 2 * u, corners) } else { narrowed(tight, inner - 2 * u) }
        place(bottom, dx: u, dy: -u, row)
      }
    }))
  })
}

#let back(face, width, height) = {
  let (colour, u) = (rgb(face.back_colour), calc.min(width / 63.5, height / 74))
  let ink = if low-ink { colour } else { white }
  block(width: width, height: height, fill: if low-ink { none } else { colour }, if face.back != "" {
    image(face.back, width: width, height: height, fit: "cover")
  } else {
    place(center + horizon, rect(width: width - 9 * u, height: height - 9 * u, radius: 2 * u, stroke: 0.5 * u + ink))
    let words = strong(data.title) + if face.deck_shown { block(above: 0.9em, text(size: 0.62em, face.deck)) }
    place(center + horizon, text(fill: ink, fitted((id: -1), width - 14 * u, height - 14 * u, words, largest: 8 * u, smallest: 2pt)))
  })
}
