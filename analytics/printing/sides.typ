// Each side of a card as it is printed: with its version, and with its bleed.

#import "/takeback.typ": *
#import "/card.typ": back
#import "/own/template.typ": card

#let (width, height) = data.size.map(side => side * 1mm)

#let with-bleed(bleed, colour, body) = block(
  width: width + 2 * bleed,
  height: height + 2 * bleed,
  fill: if data.low_ink or bleed == 0mm { none } else { rgb(colour) },
  inset: bleed,
  body,
)

#let front-of(face, bleed: 0mm) = with-bleed(bleed, if data.own { "#ffffff" } else { face.colour }, {
  set text(font: serif, size: 10pt, fill: dark)
  let drawn = card(face, width, height)
  if data.own {
    context if measure(drawn, width: width).height > height + 0.1mm { overflows(face) }
  }
  place(block(width: width, height: height, clip: true, drawn))
  let ink = if data.low_ink or data.own { luma(35%) } else { rgb(face.ink) }
  let u = calc.min(width / 63.5, height / 74)
  place(bottom + center, dy: -2.2 * u, text(font: sans, size: calc.max(3.5pt, 1.6 * u), fill: ink, data.stamp))
})

#let back-of(face, bleed: 0mm) = {
  set text(font: serif)
  if face.back == "" { with-bleed(bleed, face.back_colour, back(face, width, height)) } else {
    back(face, width + 2 * bleed, height + 2 * bleed)
  }
}
