"""The page in the browser: `api` turns a request into a reply, and `server` carries them."""
