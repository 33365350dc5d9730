"""Who sits as a judge: a model behind the gateway, the rehearsal's stand-in, or someone outside."""
