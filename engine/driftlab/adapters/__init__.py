"""Our trackers and learners as estimators of River and of scikit-learn."""
