from datetime import timedelta

from django.core.exceptions import ImproperlyConfigured

from doorkeep.settings.environment import env

AUTH_USER_MODEL = "core.Person"
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign-in"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

# Failures count against a username and an address together, so that a stranger locks out only themselves.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = env.int("DOORKEEP_SIGN_IN_ATTEMPTS", 5)
AXES_COOLOFF_TIME = timedelta(minutes=env.float("DOORKEEP_SIGN_IN_PAUSE_MINUTES", 15))
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_HANDLER = "doorkeep.accounts.throttle.Handler"
AXES_USERNAME_CALLABLE = "doorkeep.accounts.throttle.username_of"
AXES_CLIENT_IP_CALLABLE = "doorkeep.accounts.throttle.address_of"
AXES_LOCKOUT_CALLABLE = "doorkeep.accounts.throttle.refuse"
# Axes keeps each failed form, less "password" and these.
AXES_SENSITIVE_PARAMETERS = ["username", "current_password", "csrfmiddlewaretoken", "next"]
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = AXES_VERBOSE = False

OIDC_ISSUER = env.str("DOORKEEP_OIDC_ISSUER", "").removesuffix("/.well-known/openid-configuration").rstrip("/")
OIDC_RP_CLIENT_ID = env.str("DOORKEEP_OIDC_CLIENT_ID", "")
OIDC_RP_CLIENT_SECRET = env.str("DOORKEEP_OIDC_CLIENT_SECRET", "")
OIDC_NAME = env.str("DOORKEEP_OIDC_NAME", "") or "single sign-on"
OIDC_JOIN_DOMAINS = env.str("DOORKEEP_OIDC_JOIN_DOMAINS", "").lower().replace(",", " ").replace("@", " ").split()
OIDC_JOIN_ROLE = env.str("DOORKEEP_OIDC_JOIN_ROLE", "").lower() or "viewer"
OIDC_RP_SCOPES = "openid email profile"
OIDC_USE_PKCE = True
OIDC_AUTHENTICATION_CALLBACK_URL = "sso-callback"

if OIDC_ISSUER:
    if not (OIDC_ISSUER.startswith(("https://", "http://")) and OIDC_RP_CLIENT_ID):
        raise ImproperlyConfigured("Single sign-on needs a URL in DOORKEEP_OIDC_ISSUER, and DOORKEEP_OIDC_CLIENT_ID.")
    if OIDC_JOIN_ROLE not in ("viewer", "operator", "approver"):
        raise ImproperlyConfigured("DOORKEEP_OIDC_JOIN_ROLE is viewer, operator or approver.")
    AUTHENTICATION_BACKENDS.insert(0, "doorkeep.accounts.sso_backend.Backend")
