"""What a trained model does: explanations and scores."""
