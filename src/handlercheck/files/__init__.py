"""The memory tool and the text editor: one model of a store of files, and one oracle."""
