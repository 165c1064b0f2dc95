"""The pretrained masked language model, and the small networks that plainly fits on its output."""

# The bundled networks are fitted to this model.
DEFAULT_MODEL = "FacebookAI/roberta-base"
MODEL_VARIABLE = "PLAINLY_MODEL"
