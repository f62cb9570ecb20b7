"""Who gets into each route. Every route must be here, and `test_walk` holds each to exactly this.

A role lets in the roles above it too. Whatever an address names belongs to `owner`, an operator, so "admin+owner" keeps
other operators out. `anyone` needs no sign-in, `agent` is an agent's token, `token` is any person's API token, and
"-" lets nobody in.
"""

import re

PLACE = re.compile(r"<([^>]+)>")

PAGES = """
                                                                GET             POST
/                                                               viewer          viewer
/activity/                                                      viewer          viewer
/audit/                                                         admin           admin
/metrics                                                        token           token
/readyz                                                         anyone          anyone

/setup/<setup_token>/                                           -               -
/welcome/<link_token>/                                          anyone          anyone
/sign-in/                                                       anyone          anyone
/sign-in/sso/                                                   -               -
/sign-in/sso/callback/                                          -               -
/sign-out/                                                      -               anyone

/admin/                                                         viewer          viewer
/admin/login/                                                   -               -
/admin/approvals/call/                                          approver        approver
/admin/approvals/call/updates/                                  viewer          viewer
/admin/approvals/call/count/                                    viewer          viewer
/admin/approvals/call/chosen/                                   -               viewer
/admin/approvals/call/<request>/                                viewer          viewer
/admin/approvals/call/<request>/approve/                        -               approver
/admin/approvals/call/<request>/deny/                           -               approver
/admin/approvals/call/<request>/edit/                           approver        approver
/admin/approvals/call/<unknown_call>/check/                     -               approver+owner

/agents/                                                        viewer          viewer
/agents/add/                                                    admin           admin
/agents/<agent>/                                                viewer          operator
/agents/<agent>/tokens/<agent_token>/revoke/                    -               admin+owner
/agents/<agent>/settings/                                       admin           admin
/agents/<agent>/stop/                                           -               admin
/agents/<agent>/remove/                                         -               admin
/agents/<agent>/instructions/                                   viewer          admin
/agents/<agent>/adapter/                                        admin           admin
/agents/<agent>/adapter/remove/                                 -               admin
/agents/<agent>/memory/                                         viewer          operator
/agents/<agent>/memory/switch/                                  -               admin
/agents/<agent>/runs/                                           viewer          viewer
/agents/<agent>/chat/                                           operator        operator

/chat/                                                          operator        operator
/chat/<thread>/                                                 admin+owner     owner
/chat/<thread>/updates/                                         admin+owner     admin+owner
/chat/<thread>/delete/                                          -               admin+owner
/runs/<run>/                                                    admin+owner     admin+owner
/runs/<run>/cancel/                                             -               admin+owner
/runs/<run>/retry/                                              -               owner

/connectors/                                                    viewer          viewer
/connectors/add/<connector>/                                    admin           admin
/connectors/add/custom/import/                                  admin           admin
/connectors/<connection>/                                       viewer          viewer
/connectors/<connection>/access/                                -               admin
/connectors/<connection>/config/                                -               admin
/connectors/<connection>/pin/                                   -               admin
/connectors/<connection>/unpin/                                 -               admin
/connectors/<connection>/instructions/                          -               admin
/connectors/<connection>/instructions/switch/                   -               admin
/connectors/<connection>/actions/                               viewer          viewer
/connectors/<connection>/actions/<action>/                      operator        operator
/connectors/<connection>/actions/<action>/class/                -               admin
/connectors/<connection>/permission/                            -               admin
/connectors/<connection>/set-all/                               -               admin
/connectors/<connection>/refresh/                               -               admin
/connectors/<connection>/accept/                                -               admin
/connectors/<connection>/rules/add/                             admin           admin
/connectors/<connection>/rules/<rule>/                          admin           admin
/connectors/<connection>/rules/remove/                          -               admin
/connectors/<connection>/approvers/                             viewer          admin
/connectors/<connection>/credentials/                           operator        operator
/connectors/<connection>/credentials/holders/                   -               admin
/connectors/<connection>/credentials/<grant>/revoke/            -               admin+owner
/connectors/<connection>/settings/                              admin           admin
/connectors/<connection>/pause/                                 -               admin
/connectors/<connection>/remove/                                -               admin
/oauth/callback/                                                operator        operator

/memory/                                                        viewer          viewer
/memory/facts/                                                  viewer          viewer
/memory/preview/                                                -               viewer
/memory/forget/                                                 -               viewer
/memory/reports/                                                viewer          viewer
/memory/notes/                                                  viewer          viewer
/memory/notes/<notes_connection>/                               viewer          viewer

/settings/                                                      viewer          viewer
/settings/account/                                              viewer          viewer
/settings/api-tokens/<api_token>/revoke/                        -               admin+owner
/settings/people/                                               admin           admin
/settings/people/invite/                                        admin           admin
/settings/people/add-service-account/                           admin           admin
/settings/people/<person>/                                      admin           admin
/settings/people/<person>/link/                                 -               admin
/settings/people/<person>/active/                               -               admin
/settings/memory/                                               admin           admin
/settings/memory/recordings/                                    admin           admin
/settings/memory/retry/                                         -               admin
/settings/notifications/                                        operator        operator
/settings/notifications/add/                                    operator        operator
/settings/notifications/<channel>/                              admin+owner     admin+owner
/settings/notifications/<channel>/test/                         -               admin+owner
/settings/notifications/<channel>/pause/                        -               admin+owner
/settings/notifications/<channel>/remove/                       -               admin+owner
/settings/experimental/                                         admin           admin
"""

API = """
                                                    GET             POST            PATCH           DELETE
/api/                                               -               -               -               -
/api/openapi.json                                   anyone          anyone          anyone          anyone
/api/summary                                        viewer          -               -               -
/api/audit                                          admin           -               -               -
/api/audit/export                                   admin           -               -               -

/api/me                                             viewer          -               viewer          -
/api/me/password                                    -               viewer          -               -
/api/me/tokens                                      viewer          viewer          -               -
/api/me/tokens/<api_token>                          -               -               -               owner
/api/people                                         admin           admin           -               -
/api/people/<person>                                admin           -               admin           admin
/api/people/<person>/link                           -               admin           -               admin
/api/people/<person>/tokens                         admin           -               -               -
/api/people/<person>/tokens/<api_token>             -               -               -               admin
/api/service-accounts                               -               admin           -               -

/api/calls                                          viewer          -               -               -
/api/calls/<request>                                viewer          -               -               -
/api/calls/<unknown_call>/check                     -               approver+owner  -               -
/api/approvals                                      approver        -               -               -
/api/approvals/<request>                            approver        -               -               -
/api/approvals/<request>/approve                    -               approver        -               -
/api/approvals/<request>/deny                       -               approver        -               -

/api/agents                                         viewer          admin           -               -
/api/agents/<agent>                                 viewer          -               admin           admin
/api/agents/<agent>/adapter/test                    -               admin           -               -
/api/agents/<agent>/instructions                    viewer          -               -               -
/api/agents/<agent>/memory                          viewer          -               admin           -
/api/agents/<agent>/tokens                          operator        operator        -               -
/api/agents/<agent>/tokens/<agent_token>            admin+owner     -               -               admin+owner

/api/runs                                           viewer          operator        -               -
/api/runs/<run>                                     admin+owner     -               -               -
/api/runs/<run>/events                              admin+owner     -               -               -
/api/runs/<run>/cancel                              -               admin+owner     -               -
/api/runs/<run>/retry                               -               owner           -               -
/api/threads                                        viewer          -               -               -
/api/threads/<thread>                               admin+owner     -               -               admin+owner
/api/turns                                          -               agent           -               -
/api/turns/<run>/end                                -               agent           -               -

/api/connectors                                     viewer          -               -               -
/api/connections                                    viewer          admin           -               -
/api/connections/<connection>                       viewer          -               admin           admin
/api/connections/<connection>/refresh               -               admin           -               -
/api/connections/<connection>/actions               viewer          -               -               -
/api/connections/<connection>/actions/<action_name> viewer          -               admin           -
/api/connections/<connection>/tests                 -               operator        -               -
/api/connections/<connection>/approvers             viewer          -               admin           -
/api/connections/<connection>/rules                 viewer          admin           -               -
/api/connections/<connection>/rules/<rule>          viewer          -               admin           admin
/api/connections/<connection>/grants                operator        operator        -               -
/api/connections/<connection>/grants/<grant>        admin+owner     -               -               admin+owner
/api/imports                                        -               admin           -               -
/api/imports/preview                                -               admin           -               -

/api/memory/facts                                   viewer          -               -               -
/api/memory/remarks                                 viewer          -               -               -
/api/memory/threads                                 viewer          -               -               -
/api/memory/preview                                 -               viewer          -               -
/api/memory/forgettings                             viewer          viewer          -               -
/api/memory/forgettings/<forgetting>                owner           -               -               -
/api/notes                                          viewer          -               -               -
/api/notes/<note>                                   owner           -               -               owner
/api/own-notes/delete                               -               viewer          -               -

/api/channels                                       operator        operator        -               -
/api/channels/<channel>                             admin+owner     -               admin+owner     admin+owner
/api/channels/<channel>/test                        -               admin+owner     -               -
/api/settings                                       viewer          -               admin           -
/api/settings/memory/test                           -               admin           -               -
/api/settings/memory/workspace                      -               admin           -               -
/api/settings/memory/recordings                     admin           -               -               -
/api/settings/memory/recordings/retry               -               admin           -               -
"""

# What a POST sends, where an empty one would be turned down before anyone asks whose it is. Values may name things.
BODIES = {
    "/admin/approvals/call/<unknown_call>/check/": {"took_effect": "yes"},
    "/admin/approvals/call/<request>/approve/": {"revision": "0"},
    "/api/calls/<unknown_call>/check": {"tookEffect": True},
    "/chat/<thread>/": {"input": "Hello"},
    "/connectors/<connection>/permission/": {"action": "<action>", "permission": "off"},
    "/connectors/<connection>/rules/remove/": {"rule": "<rule>"},
}


def read(table):
    """{path: {method: who}}"""
    methods, *rows = (line.split() for line in table.splitlines() if line.strip())
    return {path: dict(zip(methods, cells, strict=True)) for path, *cells in rows}
