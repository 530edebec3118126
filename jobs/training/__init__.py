"""The models that `talewright train` makes. Nothing else imports this package's training code."""
