"""R. Ward's ICM 2022 paper. paper.toml describes it."""
