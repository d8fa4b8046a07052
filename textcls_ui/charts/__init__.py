"""Charts. In Altair a user's text is only ever a value in the data. For Plotly it is escaped."""
