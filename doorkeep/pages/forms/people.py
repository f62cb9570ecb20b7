from django import forms
from django.contrib.auth import password_validation

from doorkeep.pages.forms.widgets import SecretInput


class ProfileForm(forms.Form):
    name = forms.CharField(required=False)
    email = forms.CharField(required=False, widget=forms.EmailInput)


class PasswordForm(forms.Form):
    password = forms.CharField(
        strip=False,
        widget=SecretInput,
        validators=[password_validation.validate_password],
        help_text="At least 10 characters.",
    )
