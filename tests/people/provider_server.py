"""Serves oidc-provider-mock on the given port. It runs in an environment of its own."""

import sys

import oidc_provider_mock

app = oidc_provider_mock.app(require_client_registration=True, require_nonce=True)


@app.after_request
def load_nothing_from_other_hosts(response):
    response.data = response.data.replace(b"https://cdn.", b"/")
    return response


# The mock turns on Flask's debug mode, whose reloader would restart it, and so forget its clients, when a file changes.
app.run("127.0.0.1", int(sys.argv[1]), use_reloader=False, use_debugger=False)
