from tournament.pages.forms import Form, text_area


class CommentForm(Form):
    text = text_area(3, label="Add a comment", required=True, help_text="Markdown.")
