"""The commands behind `textcls`: arguments in, a core call, a table or JSON out."""
