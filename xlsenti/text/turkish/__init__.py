"""Turkish morphology: `morphology` reads words as people type them, with `parser`, whose tables come from zeyrek."""
