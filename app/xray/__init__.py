"""The X-ray: what Spark did with a pipeline, in terms of the learner's own steps."""
