"""A signed-in person's browser, without the cost of Chromium."""

import html

import httpx

from tests.harness.browser import PASSWORD


class Visitor:
    def __init__(self, url, cookies=()):
        self.http = httpx.Client(base_url=url, timeout=60, verify=False)
        for name, value in cookies:
            self.http.cookies.set(name, value, domain=self.http.base_url.host)

    @classmethod
    def signed_in(cls, install, role):
        install.give_password(role, role, PASSWORD)
        visitor = cls(install.url)
        visitor.http.get("/sign-in/")
        assert visitor.post("/sign-in/", username=role, password=PASSWORD).is_redirect
        return visitor

    def read(self, url):
        return html.unescape(self.http.get(url, follow_redirects=True).text)

    def post(self, path, **fields):
        return self.http.post(path, data={"csrfmiddlewaretoken": self.http.cookies["doorkeep_csrf"], **fields})

    def start_sign_in(self, connection_id, **fields):
        """The provider's URL to which Doorkeep sends the browser."""
        response = self.post(f"/connectors/{connection_id}/credentials/", **fields)
        assert response.is_redirect, response.text
        return httpx.URL(response.headers["location"])

    def consent(self, authorization_url, account):
        """The URL with which an `OAuthServer` sends the browser back."""
        consent_page = self.http.get(authorization_url).headers["location"]
        return httpx.URL(self.http.post(consent_page, data={"account": account}).headers["location"])

    def sign_in_to(self, connection, account, **fields):
        page = self.read(self.consent(self.start_sign_in(connection.id, **fields), account))
        assert "You are signed in to" in page, page
