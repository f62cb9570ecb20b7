import pytest

from core import commands
from core.errors import Refused


def test_commands_and_variables_are_read_as_people_paste_them(settings):
    settings.ALLOW_COMMANDS = True
    assert commands.clean_command('\ufeff node \\\r\n  "my agent.js" ') == ["node", "my agent.js"]
    assert commands.parse_variable_lines('# Keys\r\nexport A = "b=c"\r\n\r\nD=') == {"A": "b=c", "D": ""}
    for line, cause in [("a | b", "without a shell"), ("a 'b", "closing quotation"), (" ", "Enter a command")]:
        with pytest.raises(Refused, match=cause):
            commands.clean_command(line)
