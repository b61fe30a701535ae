from app.web.rendering import with_code


def test_backticks_become_code_and_the_rest_stays_text():
    assert with_code("No `a < b` <i>") == "No <code>a &lt; b</code> &lt;i&gt;"
