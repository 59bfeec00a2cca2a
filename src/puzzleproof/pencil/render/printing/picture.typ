// One image, on a page of the same size.
#let data = json(bytes(sys.inputs.data))
#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(data.svg), width: data.width * 1pt)
