// What the standard card is made of. A designer's template may import these too.

#let data = json("/data.json")
#let icons = json("/icons.json")
#let serif = ("Libertinus Serif", "DejaVu Sans")
#let sans = "DejaVu Sans"
#let dark = rgb("#20242a")

#let icon(name, colour: dark, size: 1em) = box(baseline: 15%, image(
  bytes(
    "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24'><path fill-rule='evenodd' fill='"
      + colour.to-hex() + "' d='" + icons.at(name) + "'/></svg>",
  ),
  width: size,
))

#let lines(words) = words.split("\n").join(linebreak())

// A card's text, with its bold words and its icons.
#let runs(list) = for run in list {
  if run.icon != "" { icon(run.icon, size: 0.9em) } else if run.bold { strong(lines(run.text)) } else { lines(run.text) }
}

#let overflows(face) = [#metadata(face.id) <note>]

// The body at the largest size at which it fits. If it fits at none, the card is named.
#let fitted(face, width, height, body, largest: 10pt, smallest: 4.5pt, word: "") = context {
  let at(size) = block(width: width, text(size: size, body))
  let fits(size) = measure(at(size)).height <= height and measure(text(size: size, word)).width <= width
  let size = calc.max(largest, smallest)
  while size > smallest and not fits(size) { size = calc.max(smallest, size * 0.92) }
  if fits(size) { at(size) } else {
    overflows(face)
    block(width: width, height: height, clip: true, align(top, at(size)))
  }
}
