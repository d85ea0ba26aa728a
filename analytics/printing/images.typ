// One side of one card on each page.

#import "/sides.typ": *

#set page(width: width, height: height, margin: 0mm)
#for face in data.faces { page(if data.backs { back-of(face) } else { front-of(face) }) }
