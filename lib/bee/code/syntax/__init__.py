"""From text to a syntax tree, also where the text is damaged or the grammar falls short."""
