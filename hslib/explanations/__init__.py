"""Why did a model say that? Explanations through lime, and checks on them."""
