"""What moved between two releases: patients, fields, predictions and saved estimates."""
