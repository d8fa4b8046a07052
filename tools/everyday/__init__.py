"""What the two shipped distilled models learn everyday language from: a teacher, and texts for it to label."""
