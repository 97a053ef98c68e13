"""The torch modules. Imported only when torch is needed."""
