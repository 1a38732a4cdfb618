"""The pictures of HMMs, each laid out once as a drawing that any format can render."""
