"""The one view of training, for Train, the Playground and the lessons."""
