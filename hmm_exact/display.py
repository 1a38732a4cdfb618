"""The hook through which notebooks typeset a model or a result.

It is the one place where an import points upwards, and so it waits until it is called.
"""


class Displayed:
    def _repr_html_(self) -> str:
        from hmm_exact.output import html

        return html(self, document=False)

    def _repr_markdown_(self) -> str:
        from hmm_exact.output import markdown

        return markdown(self)
